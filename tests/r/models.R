# R's answers for every family and design, on the shipped data.
# From the project's root: Rscript tests/r/models.R
suppressMessages({library(MASS); library(ordinal); library(sandwich); library(survey); library(jsonlite)})

shipped <- function(name) read.csv(sprintf("coda_widgets/data/datasets/%s.csv", name))

# The same columns as `prepared` in tests/models/against_r.py.
prepared <- function(name) {
  d <- shipped(name)
  i <- seq_len(nrow(d)) - 1
  d$site <- i %% 37
  d$weight <- 0.5 + (i %% 7) / 2
  d$count <- 1 + i %% 3
  if (name == "concrete") {
    d$strong <- as.integer(d$strength > 35)
    d$twin <- d$water * (1 + 1e-6 * sin(i))
  }
  if (name == "defects") d$batch <- d$defects + 20 + i %% 11
  d
}

tight <- glm.control(epsilon = 1e-15, maxit = 500)
fit <- function(case, terms, d) {
  offset <- if (!is.null(case$exposure)) sprintf("offset(log(%s))", case$exposure)
  left <- if (is.null(case$trials)) case$response else
    sprintf("cbind(%s, %s - %s)", case$response, case$trials, case$response)
  f <- as.formula(paste(left, "~", paste(c("1", terms, case$covariates, offset), collapse = "+")))
  # glm stops on the deviance, which settles before the estimates do, so it is restarted.
  settled <- function(family) {
    m <- suppressWarnings(glm(f, family, d, control = tight))
    for (i in 1:12) m <- suppressWarnings(glm(f, family, d, start = coef(m), control = tight))
    m
  }
  ordered <- function(link) {
    d[[case$response]] <- factor(d[[case$response]], ordered = TRUE)
    do.call(clm, list(f, data = d, link = link, control = clm.control(gradTol = 1e-9)))
  }
  switch(case$family,
    gaussian = lm(f, d),
    logit = settled(binomial("logit")),
    probit = settled(binomial("probit")),
    poisson = settled(poisson()),
    gamma = settled(Gamma("log")),
    negbin = suppressWarnings(glm.nb(f, d, control = glm.control(epsilon = 1e-13, maxit = 200))),
    ordered_logit = ordered("logit"),
    ordered_probit = ordered("probit"))
}

with_coordinates <- function(case, d) {
  logs <- log(as.matrix(d[case$parts]))
  for (k in seq_len(nrow(case$sbp))) {
    up <- case$sbp[k, ] > 0; down <- case$sbp[k, ] < 0
    d[[paste0("y", k)]] <- sqrt(sum(up) * sum(down) / sum(up | down)) *
      (rowMeans(logs[, up, drop = FALSE]) - rowMeans(logs[, down, drop = FALSE]))
  }
  d$t <- rowSums(logs) / sqrt(ncol(logs))
  d$t_sum <- log(rowSums(d[case$parts]))
  d$t_subset <- rowSums(logs[, case$subset, drop = FALSE]) / sqrt(length(case$subset))
  d
}

named <- function(x, case) {
  x <- x[!grepl("|", names(x), fixed = TRUE)]
  n <- sub("^t_.*", "t", sub("^log\\(", "ln(", sub("(Intercept)", "intercept", names(x), fixed = TRUE)))
  for (v in case$covariates) n <- sub(sprintf("^%s(.+)$", v), sprintf("%s[\\1]", v), n)
  as.list(setNames(x, n))
}

describe <- function(m, case) {
  se <- sqrt(diag(vcov(m)))
  out <- list(coef = named(coef(m), case), se = named(se, case), loglik = c(logLik(m)),
              aic = AIC(m), bic = BIC(m), n_params = attr(logLik(m), "df"))
  if (inherits(m, "clm")) out <- c(out, list(thresholds = unname(m$alpha), thresholds_se = unname(se[names(m$alpha)])))
  if (case$family == "gaussian") out <- c(out, list(r2 = summary(m)$r.squared, adj_r2 = summary(m)$adj.r.squared))
  if (case$family == "gamma") out$dispersion <- summary(m)$dispersion
  if (case$family == "negbin") out$theta <- m$theta
  out
}

nested_test <- function(small, large, case) {
  df <- length(coef(large)) - length(coef(small))
  if (case$family %in% c("gaussian", "gamma")) {
    a <- anova(small, large, test = "F")
    return(list(statistic = a$F[2], df = df, df_resid = df.residual(large), p = a$`Pr(>F)`[2], kind = "F"))
  }
  lr <- 2 * c(logLik(large) - logLik(small))
  list(statistic = lr, df = df, p = pchisq(lr, df, lower.tail = FALSE), kind = "LR")
}

errors <- function(m, v, case, balances) {
  wald <- function(terms) c(coef(m)[terms] %*% solve(v[terms, terms], coef(m)[terms]))
  list(coef = named(coef(m), case), se = named(sqrt(diag(v)), case),
       wald = list(global = wald(c(balances, "t")), total = wald("t"), composition = wald(balances)))
}

surveyed <- function(case, full, d, ids, balances) {
  design <- svydesign(ids = ids, weights = ~weight, data = d)
  f <- formula(full)
  if (inherits(full, "clm")) {
    design$variables[[case$response]] <- factor(d[[case$response]], ordered = TRUE)
    m <- svyolr(f, design, method = if (case$family == "ordered_logit") "logistic" else "probit",
                control = list(reltol = 1e-16, maxit = 5000, ndeps = rep(1e-5, length(coef(full)))))
    return(errors(m, vcov(m), case, balances))
  }
  family <- switch(case$family, gaussian = gaussian(), logit = quasibinomial(), gamma = Gamma("log"),
    probit = quasibinomial("probit"), poisson = quasipoisson(),
    negbin = negative.binomial(do.call(glm.nb, list(f, d, weights = d$weight / mean(d$weight),
      control = glm.control(epsilon = 1e-13, maxit = 200)))$theta))
  m <- svyglm(f, design, family = family, control = tight)
  for (i in 1:12) m <- do.call(svyglm, list(f, design, family = family, start = coef(m), control = tight))
  test <- regTermTest(m, reformulate(balances))
  c(errors(m, vcov(m), case, balances), list(composition_p = c(test$p)))
}

answer <- function(case) {
  d <- with_coordinates(case, prepared(case$data))
  balances <- paste0("y", seq_len(nrow(case$sbp)))
  terms <- list(classical = sprintf("log(%s)", case$parts), full = c(balances, "t"),
                composition_only = balances, total_only = "t", null = NULL,
                sum_total = c(balances, "t_sum"), subset_total = c(balances, "t_subset"))
  m <- lapply(terms, function(x) fit(case, x, d))
  case$n <- nrow(d)
  case$models <- lapply(m, describe, case)
  case$tests <- lapply(list(global = m$null, total = m$composition_only, composition = m$total_only),
                       nested_test, m$full, case)
  if (isTRUE(case$designs)) {
    covariances <- list(HC0 = sandwich(m$full), HC1 = sandwich(m$full, adjust = TRUE),
                        cluster = vcovCL(m$full, cluster = d$site))
    if (!inherits(m$full, "clm")) covariances$HC3 <- vcovHC(m$full, "HC3")
    case$errors <- lapply(covariances, function(v) errors(m$full, v, case, balances))
    case$errors$survey <- surveyed(case, m$full, d, ~1, balances)
    case$errors$survey_cluster <- surveyed(case, m$full, d, ~site, balances)
    new <- d[c(1, 50, 333), names(d) != case$response]
    if (inherits(m$full, "clm")) {
      p <- predict(m$full, new, interval = TRUE)
      case$predicted <- list(estimate = unname(p$fit), ci_low = unname(p$lwr), ci_high = unname(p$upr))
    } else {
      p <- predict(m$full, new, se.fit = TRUE)
      case$predicted <- list(link = unname(p$fit), link_se = unname(p$se.fit),
                             response = unname(predict(m$full, new, type = "response")))
    }
  }
  for (key in c("parts", "subset", "covariates")) case[[key]] <- I(as.character(case[[key]]))
  case
}

four <- rbind(c(1, 1, -1, -1), c(0, 0, 1, -1), c(-1, 1, 0, 0))
three <- rbind(c(1, -1, -1), c(0, 1, -1))
concrete <- list(data = "concrete", parts = c("binder", "water", "coarse_aggregate", "fine_aggregate"),
                 sbp = four, subset = c("binder", "water"), covariates = "log_age", designs = TRUE)
defects <- list(data = "defects", parts = c("servicing", "inspection", "repairs", "cleaning"), sbp = four,
                subset = "repairs", covariates = "shift", response = "defects", designs = TRUE)
wine <- list(data = "red_wine", parts = c("fixed_acidity", "volatile_acidity", "sulphates"), sbp = three,
             subset = "sulphates", covariates = "alcohol", response = "quality", designs = TRUE)
cases <- list(
  gaussian = c(concrete, response = "strength", family = "gaussian"),
  gamma = c(concrete, response = "strength", family = "gamma"),
  logit = c(concrete, response = "strong", family = "logit"),
  probit = c(concrete, response = "strong", family = "probit"),
  poisson = c(defects, exposure = "units", family = "poisson"),
  negbin = c(defects, exposure = "units", family = "negbin"),
  trials = c(defects, trials = "batch", family = "logit"),
  ordered_logit = c(wine, family = "ordered_logit"),
  ordered_probit = c(wine, family = "ordered_probit"),
  tourism = list(data = "tourism", parts = c("transport", "accommodation_food", "activities_shopping"),
                 sbp = three, subset = "transport", response = "satisfaction", family = "ordered_logit"),
  nearly_collinear = list(data = "concrete", parts = c("binder", "water", "twin"), sbp = three,
                          subset = "binder", response = "strength", family = "gaussian"),
  nearly_collinear_logit = list(data = "concrete", parts = c("binder", "water", "twin"), sbp = three,
                                subset = "binder", response = "strong", family = "logit"))

answers <- vapply(cases, function(case) toJSON(answer(case), digits = I(12), auto_unbox = TRUE), "")
writeLines(c("{", paste0('"', names(cases), '": ', answers, c(rep(",", length(cases) - 1), "")), "}"),
           "tests/r/models.json")
