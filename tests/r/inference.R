# R's p-values and intervals on the shipped concrete data: CR2, and the textbook's.
# From the project's root: Rscript tests/r/inference.R
suppressMessages({library(clubSandwich); library(survey); library(jsonlite)})

# The same columns as `concrete` in tests/models/inference/test_against_r.py.
d <- read.csv("coda_widgets/data/datasets/concrete.csv")
i <- seq_len(nrow(d)) - 1
d$batch <- floor((i / 30)^0.8)  # 17 clusters of 30 to 76 neighbouring rows
d$pair <- i %/% 2
d$weight <- 0.5 + (i %% 7) / 2
d$strong <- as.integer(d$strength > 35)
d$y1 <- with(d, sqrt(2 / 3) * log(cement / sqrt(water * fine_aggregate)))
d$y2 <- with(d, sqrt(1 / 2) * log(water / fine_aggregate))
d$t <- with(d, log(cement * water * fine_aggregate) / sqrt(3))

terms <- c("y1", "y2", "t", "log_age")
linear <- lm(reformulate(terms, "strength"), d)
tight <- glm.control(epsilon = 1e-15, maxit = 100)
logit <- glm(reformulate(terms, "strong"), binomial, d, control = tight)
logit <- update(logit, start = coef(logit))

# The logit's last least-squares step. On a glm itself, clubSandwich takes another matrix root.
root <- sqrt(weights(logit, "working"))
z <- root * (predict(logit) + residuals(logit, "working"))
x <- root * model.matrix(logit)
working <- lm(z ~ 0 + x)

table <- function(std_error, p_value, interval) list(
  std_error = unname(std_error[-1]), p_value = unname(p_value[-1]),
  ci_low = unname(interval[-1, 1]), ci_high = unname(interval[-1, 2]))
cr2 <- function(model, cluster) {
  v <- vcovCR(model, cluster, type = "CR2")
  tests <- coef_test(model, v, test = "Satterthwaite")
  interval <- conf_int(model, v, test = "Satterthwaite")
  table(tests$SE, tests$p_Satt, cbind(interval$CI_L, interval$CI_U))
}
textbook <- function(model, interval = confint) {
  rows <- coef(summary(model))
  table(rows[, 2], rows[, 4], interval(model))
}
surveyed <- function(ids) textbook(svyglm(formula(linear), svydesign(ids, weights = ~weight, data = d)))

write_json(list(
  cr2_batch = cr2(linear, d$batch), cr2_pair = cr2(linear, d$pair), cr2_logit = cr2(working, d$batch),
  linear = textbook(linear), logit = textbook(logit, confint.default),
  survey = surveyed(~1), survey_batch = surveyed(~batch)
), "tests/r/inference.json", digits = NA, pretty = TRUE)
