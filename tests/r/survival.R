# R's answers for Cox models of the shipped cohort.
# From the project's root: Rscript tests/r/survival.R
suppressMessages({library(survival); library(survey); library(jsonlite)})

# The same columns as `cohort` in tests/survival/cases.py.
d <- read.csv("coda_widgets/data/datasets/cohort.csv")
i <- seq_len(nrow(d)) - 1
d$weight <- 0.5 + (i %% 7) / 2
d$count <- 1 + i %% 3
d$visit <- ceiling(d$years / 3)
d$region <- match(d$clinic, sort(unique(d$clinic))) %% 6
d$set <- i %/% 4
d$older <- as.integer(d$age > 60)
logs <- log(d[c("light", "moderate", "vigorous")])
d$y1 <- sqrt(2 / 3) * (logs$light - (logs$moderate + logs$vigorous) / 2)
d$y2 <- sqrt(1 / 2) * (logs$moderate - logs$vigorous)
d$t <- rowSums(logs) / sqrt(3)

usual <- list(time = "years", covariates = c("age", "sex"))
by_age <- list(time = "age_at_exit", entry = "age", covariates = I("sex"))
cases <- list(
  plain = usual,
  strata = c(usual, hazard_strata = "smoker"),
  small_strata = c(usual, hazard_strata = "set"),
  ties = list(time = "visit", covariates = c("age", "sex"), hazard_strata = "smoker"),
  entry = c(by_age, hazard_strata = "smoker"),
  frequencies = c(usual, frequencies = "count"),
  robust = c(usual, cov_type = "HC0"),
  clustered = c(by_age, hazard_strata = "smoker", cluster = "clinic"),
  weighted = list(time = "visit", covariates = c("age", "sex"), weights = "weight"),
  survey = c(by_age, weights = "weight", cluster = "clinic", strata = "region", subpopulation = "older"),
  sum = c(usual, total = "sum")
)

control <- coxph.control(eps = 1e-11, toler.chol = 1e-13, iter.max = 100)
answer <- function(case) {
  given <- function(name) !is.null(case[[name]])
  if (given("total")) d$t <- log(d$light + d$moderate + d$vigorous)
  if (given("frequencies")) d <- d[rep(seq_len(nrow(d)), d$count), ]
  d$unit <- if (given("cluster")) d$clinic else seq_len(nrow(d))
  is_robust <- given("cluster") || given("cov_type") || given("weights")
  fit <- function(terms) {
    strata <- if (given("hazard_strata")) sprintf("strata(%s)", case$hazard_strata)
    left <- sprintf("Surv(%s)", paste(c(case$entry, case$time, "died"), collapse = ", "))
    f <- as.formula(paste(left, "~", paste(c(terms, case$covariates, strata), collapse = "+")))
    if (given("weights")) {
      design <- svydesign(~unit, strata = if (given("strata")) ~region, weights = ~weight, data = d)
      if (given("subpopulation")) design <- subset(design, older == 1)
      return(do.call(svycoxph, list(f, design, control = control)))
    }
    if (is_robust) return(coxph(f, d, cluster = unit, control = control, model = TRUE))
    coxph(f, d, control = control, model = TRUE)
  }
  all <- c("y1", "y2", "t")
  m <- fit(all)
  test <- function(terms) {
    df <- length(terms)
    statistic <- if (is_robust) sum(coef(m)[terms] * solve(vcov(m)[terms, terms], coef(m)[terms])) else
      2 * c(logLik(m) - logLik(fit(setdiff(all, terms))))
    if (given("weights")) {
      return(list(statistic = statistic / df, p = pf(statistic / df, df, m$degf.resid, lower.tail = FALSE)))
    }
    list(statistic = statistic, p = pchisq(statistic, df, lower.tail = FALSE))
  }
  found <- list(
    call = case, estimate = unname(coef(m)), std_error = unname(sqrt(diag(vcov(m)))),
    tests = list(global = test(all), total = test("t"), composition = test(c("y1", "y2"))),
    concordance = unname(m$concordance["concordance"]))
  if (given("weights")) return(found)
  zph <- cox.zph(m, terms = FALSE)$table[, "chisq"]
  found <- c(found, list(
    loglik = c(logLik(m)), aic = AIC(m), bic = BIC(m), zph = unname(c(tail(zph, 1), head(zph, -1))),
    martingale = unname(head(residuals(m), 12)), deviance = unname(head(residuals(m, "deviance"), 12)),
    dfbeta = unname(head(residuals(m, "dfbeta"), 12)[, 1])))
  if (is_robust || identical(case$hazard_strata, "set")) return(found)
  times <- if (given("entry")) c(65, 75, 85) else c(1, 2.5, 4)
  curve <- summary(survfit(m, d[1, ], conf.type = "log-log"), times = times)
  c(found, list(times = times, survival = cbind(curve$surv, curve$lower, curve$upper)))
}
write(toJSON(lapply(cases, answer), digits = 12, auto_unbox = TRUE, pretty = TRUE), "tests/r/survival.json")
