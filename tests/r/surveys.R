# R's answers for survey designs, made up on the shipped concrete data.
# From the project's root: Rscript tests/r/surveys.R
suppressMessages({library(survey); library(jsonlite)})

# The same columns as `survey_table` in tests/models/test_surveys.py.
d <- read.csv("coda_widgets/data/datasets/concrete.csv")
i <- seq_len(nrow(d)) - 1
d$stratum <- i %/% 70
d$psu <- 1 + (i %% 70) %/% ifelse(d$stratum %% 3 == 0, 25, 40)  # numbered within strata
d$weight <- 0.5 + (i %% 7) / 2 + d$stratum / 5
d$one <- 1
d$young <- d$age_days < 28  # some clusters and strata have no such rows
d$strong <- as.integer(d$strength > 25)
d$whole <- round(d$strength)
d$grade <- ordered(findInterval(d$strength, c(20, 35)))
d$gappy <- replace(d$strength, i >= 70 & i < 110, NA)  # a whole cluster is missing
d$y1 <- with(d, sqrt(2 / 3) * log(cement / sqrt(water * fine_aggregate)))
d$y2 <- with(d, sqrt(1 / 2) * log(water / fine_aggregate))
d$t <- with(d, log(cement * water * fine_aggregate) / sqrt(3))

terms <- c("y1", "y2", "t")
full <- svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = d)
answers <- function(model) {
  wald <- function(tested) {
    test <- regTermTest(model, reformulate(tested))
    list(statistic = c(test$Ftest), df_resid = test$ddf, p_value = c(test$p))
  }
  list(estimate = unname(coef(model)[terms]), std_error = unname(sqrt(diag(vcov(model)))[terms]),
       tests = list(global = wald(terms), composition = wald(terms[1:2]), total = wald("t")))
}
glm_on <- function(design, response = "strength", family = gaussian()) {
  tight <- glm.control(epsilon = 1e-15, maxit = 200)
  fit <- function(start) do.call(svyglm, list(
    reformulate(terms, response), design, family = family, start = start, control = tight))
  answers(fit(coef(fit(coef(fit(NULL))))))
}
ordinal <- svyolr(grade ~ y1 + y2 + t, full, control = list(reltol = 1e-16, maxit = 5000))

write_json(list(
  gaussian = glm_on(full),
  logit = glm_on(full, "strong", quasibinomial()),
  probit = glm_on(full, "strong", quasibinomial("probit")),
  poisson = glm_on(full, "whole", quasipoisson()),
  gamma = glm_on(full, "strength", Gamma("log")),
  ordered_logit = answers(ordinal),
  subpopulation = glm_on(subset(full, young)),
  missing = glm_on(full, "gappy"),
  rows = glm_on(subset(svydesign(~1, strata = ~stratum, weights = ~weight, data = d), young)),
  unweighted = glm_on(svydesign(~psu, strata = ~stratum, weights = ~one, nest = TRUE, data = d)),
  unstratified = glm_on(subset(svydesign(~stratum, weights = ~weight, data = d), young))
), "tests/r/surveys.json", digits = NA, pretty = TRUE, auto_unbox = TRUE)
