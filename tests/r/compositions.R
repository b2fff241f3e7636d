# R's answers for the models with a composition as response, on the simulated regions.
# Run from the project's root: Rscript tests/r/compositions.R
library(sandwich)
data <- read.csv("coda_widgets/data/datasets/regions.csv")
logs <- function(name) log(as.matrix(data[paste0(name, c("_farming", "_industry", "_services"))]))
# Farming against the rest, then industry against services.
basis <- cbind(c(2, -1, -1) / sqrt(6), c(0, 1, -1) / sqrt(2))
output <- logs("output") %*% basis
jobs <- logs("jobs") %*% basis
investment <- logs("investment") %*% basis

stacked <- lm(c(output) ~ 0 + factor(col(output)) + c(jobs) + c(investment))
clustered <- vcovCL(stacked, cluster = c(row(output)), type = "HC1")
scalar <- lmtest::coeftest(stacked, clustered, df = nrow(data) - 1)[3:4, ]

jobs_total <- rowSums(logs("jobs")) / sqrt(3)
two_parts <- logs("investment")[, 2:3] %*% c(1, -1) / sqrt(2)
both <- cbind(output, log(rowSums(exp(logs("output")))))
terms <- c("jobs", "jobs_total", "two_parts", "data$coast")
fit <- function(y, used = terms) lm(reformulate(used, "y"))
pillai <- function(y) {
  t(sapply(terms, function(term) {
    unlist(anova(fit(y), fit(y, setdiff(terms, term)), test = "Pillai")[2, 4:8])
  }))
}
size <- fit(both[, 3])

jsonlite::write_json(
  list(
    scalar = unname(scalar),
    coefficients = unname(do.call(rbind, lapply(summary(fit(both)), coef))),
    tests = unname(pillai(both)),
    shares_tests = unname(pillai(output)),
    total_p = drop1(size, test = "F")[-1, "Pr(>F)"],
    total_r2 = summary(size)$r.squared
  ),
  "tests/r/compositions.json",
  digits = I(15), auto_unbox = TRUE, pretty = TRUE
)
