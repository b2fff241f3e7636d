# R's answers for Table 1, on the first rows of the shipped abalone data.
# From the project's root: Rscript tests/r/describe.R
suppressMessages({library(survey); library(jsonlite)})

# The same columns as `abalone` in tests/describing/tables.py.
d <- read.csv("coda_widgets/data/datasets/abalone.csv")[1:120, ]
i <- seq_len(nrow(d)) - 1
d$weight <- 0.5 + (i %% 7) / 2
d$young <- ifelse(d$sex == "infant", "yes", "no")
d$pair <- i %/% 2
d$side <- i %% 2
parts <- c("shucked", "viscera", "shell")
logs <- log(as.matrix(d[parts]))
z <- cbind(sqrt(2 / 3) * (logs[, 1] - rowMeans(logs[, 2:3])), sqrt(1 / 2) * (logs[, 2] - logs[, 3]))
trace <- function(m) sum(diag(m))
as_f <- function(f, df, df_resid) {
  list(statistic = f, df = df, df_resid = df_resid, p_value = pf(f, df, df_resid, lower.tail = FALSE))
}

# Wald's statistic as Hotelling's T², on the degrees of freedom of the nearest Wishart distribution.
hotelling <- function(z, group) {
  rows <- split(as.data.frame(z), group)
  k <- length(rows)
  p <- ncol(z)
  q <- p * (k - 1)
  contrasts <- lapply(1:k, function(g) cbind(diag(k - 1), -1)[, g, drop = FALSE] %x% diag(p))
  pieces <- Map(function(c, y) c %*% (cov(y) / nrow(y)) %*% t(c), contrasts, rows)
  difference <- Reduce(`+`, Map(function(c, y) c %*% colMeans(y), contrasts, rows))
  inverse <- solve(Reduce(`+`, pieces))
  spread <- Map(function(v, y) {
    (trace(v %*% inverse %*% v %*% inverse) + trace(v %*% inverse)^2) / (nrow(y) - 1)
  }, pieces, rows)
  nu <- q * (q + 1) / sum(unlist(spread))
  as_f(drop(t(difference) %*% inverse %*% difference) * (nu - q + 1) / (nu * q), q, nu - q + 1)
}

welch <- t.test(z[, 2] ~ d$young)
differences <- z[d$side == 0, ] - z[d$side == 1, ]
paired <- anova(lm(differences ~ 1), test = "Hotelling-Lawley")
weighted <- svyby(~ log(shucked) + log(viscera) + log(shell), ~sex,
                  svydesign(~1, weights = ~weight, data = d), svymean)
means <- exp(rowsum(logs, d$sex) / c(table(d$sex)))

write_json(list(
  groups = rownames(means),
  counts = c(table(d$sex)),
  geometric_means = t(means),
  shares = t(means / rowSums(means)),
  weighted_means = unname(t(exp(as.matrix(weighted[, 2:4])))),
  total_variance = trace(cov(z)),
  three_groups = hotelling(z, d$sex),
  two_groups = hotelling(z, d$young),
  welch = as_f(unname(welch$statistic^2), 1, unname(welch$parameter)),
  paired = as_f(paired[1, "approx F"], paired[1, "num Df"], paired[1, "den Df"])
), "tests/r/describe.json", digits = NA, pretty = TRUE, auto_unbox = TRUE)
