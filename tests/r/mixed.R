# Random intercepts on the shipped diaries: lmerTest, and glmer with 25 adaptive points.
# From the project's root: Rscript tests/r/mixed.R
suppressMessages({library(lmerTest); library(jsonlite)})

# The same columns as `diaries` in tests/models/mixed/cases.py.
d <- read.csv("coda_widgets/data/datasets/diaries.csv")
i <- seq_len(nrow(d)) - 1
d$hours <- 1 + i %% 3
d$tries <- d$snacks + 1 + i %% 4
d$turn <- i %% 9  # groups that do not differ
d$uneven <- floor((i / 4)^0.5)  # 12 groups of 4 to 84 rows
d$y1 <- with(d, sqrt(3 / 4) * log(sitting / (standing * walking * exercise)^(1 / 3)))
d$y2 <- with(d, sqrt(2 / 3) * log(standing / sqrt(walking * exercise)))
d$y3 <- with(d, sqrt(1 / 2) * log(walking / exercise))
d$t <- with(d, (log(sitting * standing) + log(walking * exercise)) / 2)
d$s <- with(d, log(sitting + standing + walking + exercise))
for (x in c("y1", "y2", "y3", "t", "s")) {
  d[[paste0("b", x)]] <- ave(d[[x]], d$person)
  d[[paste0("w", x)]] <- d[[x]] - ave(d[[x]], d$person)
}
balances <- c("y1", "y2", "y3")
plain <- list(global = c(balances, "t"), total = "t", composition = balances)
split <- function(total) {
  tests <- list(
    "between:composition" = paste0("b", balances), "between:total" = paste0("b", total),
    "within:composition" = paste0("w", balances), "within:total" = paste0("w", total))
  c(list(global = unname(unlist(tests))), tests)
}
formula <- function(y, terms, group, more = NULL) {
  reformulate(c(terms, "weekend", more, sprintf("(1 | %s)", group)), y)
}

linear <- function(tests, group = "person") {
  control <- lmerControl("bobyqa", optCtrl = list(rhoend = 1e-11), check.conv.singular = "ignore")
  f <- formula("fatigue", tests$global, group)
  model <- lmer(f, d, control = control)
  ml <- lmer(f, d, REML = FALSE, control = control)
  table <- coef(summary(model))[-1, ]
  test <- function(terms) {
    found <- contestMD(model, diag(nrow(table) + 1)[1 + match(terms, rownames(table)), , drop = FALSE])
    list(statistic = found$`F value`, df_resid = found$DenDF, p_value = found$`Pr(>F)`)
  }
  list(estimate = unname(table[, 1]), std_error = unname(table[, 2]), p_value = unname(table[, 5]),
       tests = lapply(tests, test), aic = AIC(ml), bic = BIC(ml),
       group_sd = unname(attr(VarCorr(model)[[1]], "stddev")), residual_sd = sigma(model),
       intercepts = head(ranef(model)[[1]][[1]], 5), residuals = unname(head(residuals(model), 5)),
       intercept_errors = head(as.data.frame(ranef(model))$condsd, 5))
}

generalised <- function(y, family, tests, more = NULL) {
  control <- glmerControl("bobyqa", optCtrl = list(rhoend = 1e-10, maxfun = 1e5), tolPwrss = 1e-12)
  d[tests$global] <- scale(d[tests$global], scale = FALSE)  # for glmer's numerical derivatives
  fit <- function(terms) glmer(formula(y, terms, "person", more), d, family, control, nAGQ = 25)
  model <- fit(tests$global)
  table <- coef(summary(model))[-1, ]
  test <- function(terms) {
    statistic <- 2 * c(logLik(model) - logLik(fit(setdiff(tests$global, terms))))
    list(statistic = statistic, p_value = pchisq(statistic, length(terms), lower.tail = FALSE))
  }
  found <- list(
    estimate = unname(table[, 1]), std_error = unname(table[, 2]), p_value = unname(table[, 4]),
    tests = lapply(tests, test), group_sd = unname(attr(VarCorr(model)[[1]], "stddev")),
    intercepts = head(ranef(model)[[1]][[1]], 5))
  # With several points, glmer leaves out a constant that only a response of 0 and 1 lacks.
  if (y == "factor(headache)") c(found, aic = AIC(model), bic = BIC(model)) else found
}

write_json(list(
  gaussian = linear(plain),
  gaussian_within = linear(split("t")),
  gaussian_within_sum = linear(split("s")),
  gaussian_uneven = linear(plain, "uneven"),
  gaussian_zero = linear(plain, "turn"),
  logit = generalised("factor(headache)", binomial, plain),
  logit_within = generalised("factor(headache)", binomial, split("t")),
  logit_trials = generalised("cbind(snacks, tries - snacks)", binomial, plain),
  poisson = generalised("snacks", poisson, plain),
  poisson_exposure = generalised("snacks", poisson, plain, "offset(log(hours))")
), "tests/r/mixed.json", digits = 10, auto_unbox = TRUE)
