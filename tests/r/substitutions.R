# Substitutions at the geometric centre, by lm and glm on log-ratios. Writes substitutions.json.
# The time-use table is read from the folder that CODA_REFERENCE names.
shipped <- function(name) read.csv(file.path("coda_widgets/data/datasets", paste0(name, ".csv")))

moves <- function(model, start, parts, amount, critical, back = identity) {
  found <- list()
  terms <- delete.response(terms(model))
  columns <- function(row) model.matrix(terms, model.frame(terms, row, xlev = model$xlevels))
  for (source in parts) for (target in setdiff(parts, source)) {
    moved <- start
    moved[[source]] <- moved[[source]] - amount
    moved[[target]] <- moved[[target]] + amount
    change <- columns(moved) - columns(start)
    estimate <- drop(change %*% coef(model))
    margin <- critical * sqrt(drop(change %*% vcov(model) %*% t(change)))
    found[[paste(source, target)]] <- unname(back(estimate + c(0, -margin, margin)))
  }
  found
}
centre <- function(data, parts) as.data.frame(as.list(exp(colMeans(log(data[parts])))))

day <- read.csv(file.path(Sys.getenv("CODA_REFERENCE"), "data/time_use.csv"))
parts <- c("sleep", "sedentary", "light", "moderate_vigorous")
model <- lm(z_bmi ~ log(sedentary / sleep) + log(light / sleep) + log(moderate_vigorous / sleep) +
  sex, day)
start <- centre(day, parts)
start <- cbind(start / sum(start) * median(rowSums(day[parts])), sex = mean(day$sex))
time_use <- moves(model, start, parts[c(2, 4)], 10, qt(0.975, model$df.residual))

mixes <- shipped("concrete")
parts <- c("binder", "water", "fine_aggregate")
model <- lm(strength ~ log(binder) + log(water) + log(fine_aggregate) + log_age, mixes)
start <- cbind(centre(mixes, parts), log_age = mean(mixes$log_age))
concrete <- moves(model, start, parts, 20, qt(0.975, model$df.residual))

model <- glm(strength > 40 ~ log(binder / water) + log(fine_aggregate / water) +
  log(binder + water + fine_aggregate), binomial, mixes, control = list(epsilon = 1e-14))
odds <- moves(model, centre(mixes, parts), parts, 20, qnorm(0.975), exp)

jsonlite::write_json(list(time_use = time_use, concrete = concrete, odds = odds),
  "tests/r/substitutions.json", digits = 12, pretty = TRUE)
