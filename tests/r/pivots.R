# Pivot coefficients the long way: one fit per part, with that part first in a pivot basis.
# From the project's root: Rscript tests/r/pivots.R
suppressMessages({library(ordinal); library(jsonlite)})

pivot_coordinates <- function(x) {
  D <- ncol(x)
  sapply(1:(D - 1), function(j)
    sqrt((D - j) / (D - j + 1)) * (log(x[, j]) - rowMeans(log(x[, (j + 1):D, drop = FALSE]))))
}

pivots <- function(name, parts, fit) {
  d <- read.csv(sprintf("coda_widgets/data/datasets/%s.csv", name))
  x <- as.matrix(d[parts])
  totals <- list(geometric = rowSums(log(x)) / sqrt(ncol(x)), sum = log(rowSums(x)), subset = log(x[, 2]))
  lapply(totals, function(t) sapply(parts, simplify = FALSE, function(first) {
    d$z <- pivot_coordinates(x[, c(first, setdiff(parts, first))])
    d$t <- t
    row <- coef(summary(fit(d)))["z1", ]
    list(estimate = row[[1]], std_error = row[[2]], p_value = row[[4]])
  }))
}

write_json(digits = 12, auto_unbox = TRUE, pretty = TRUE, path = "tests/r/pivots.json", list(
  concrete = pivots("concrete", c("binder", "water", "coarse_aggregate", "fine_aggregate"),
                    function(d) lm(strength ~ z + t + log_age, d)),
  abalone = pivots("abalone", c("shucked", "viscera", "shell"),
                   function(d) glm(rings ~ z + t + sex, poisson, d, control = list(epsilon = 1e-14))),
  red_wine = pivots("red_wine", c("fixed_acidity", "volatile_acidity", "residual_sugar", "chlorides", "sulphates"),
                    function(d) clm(ordered(quality) ~ z + t + alcohol, data = d, control = list(gradTol = 1e-9)))))
