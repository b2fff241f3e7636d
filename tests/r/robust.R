# R's fractional logit, Firth's logit and MM regression on the shipped abalone data.
# From the project's root: Rscript tests/r/robust.R
suppressMessages({
  library(brglm2); library(robustbase); library(sandwich); library(survey); library(jsonlite)
})

# The same columns as `abalone` in tests/models/robust/shipped.py.
d <- read.csv("coda_widgets/data/datasets/abalone.csv")
i <- seq_len(nrow(d)) - 1
d$y1 <- with(d, sqrt(2 / 3) * log(shucked / sqrt(viscera * shell)))
d$y2 <- with(d, sqrt(1 / 2) * log(viscera / shell))
d$t <- with(d, log(shucked * viscera * shell) / sqrt(3))
d$percent <- pmin(pmax((d$rings - 5) * 10, 0), 100)  # with many of 0 and of 100
d$boat <- i %/% 100
d$coast <- d$boat %/% 7
d$weight <- 0.5 + (i %% 7) / 2
d$old <- as.integer(d$rings > 12)
d$count <- 1 + i %% 3

tested <- list(global = c("y1", "y2", "t"), composition = c("y1", "y2"), total = "t")
answers <- function(b, v, test = function(k) sum(b[k] * solve(v[k, k], b[k]))) list(
  estimate = as.list(b[tested$global]), std_error = as.list(sqrt(diag(v))[tested$global]),
  chi_square = lapply(tested, test))

tight <- glm.control(epsilon = 1e-15, maxit = 100)
share <- percent / 100 ~ y1 + y2 + t + sex
plain <- glm(share, quasibinomial, d, control = tight)
design <- svydesign(~boat, strata = ~coast, weights = ~weight, data = d)
surveyed <- svyglm(share, design, family = quasibinomial, control = tight)

# brglm2 gives the estimates and errors. A general optimiser profiles the penalised likelihood.
firth <- function(formula, rows) {
  model <- glm(formula, binomial, rows, method = "brglmFit", type = "AS_mean", epsilon = 1e-13,
               maxit = 2000)
  X <- model.matrix(model)
  b <- coef(model)
  value <- function(b) {
    eta <- c(X %*% b)
    sum(plogis((2 * model$y - 1) * eta, log.p = TRUE)) +
      c(determinant(crossprod(X * sqrt(dlogis(eta))))$modulus) / 2
  }
  ratio <- function(held, at = 0) {
    free <- setdiff(names(b), held)
    root <- backsolve(qr.R(qr(X[, free])), diag(length(free)))
    # Far out it may have several peaks, so it is climbed from several multiples of the estimates.
    peak <- function(multiple) {
      start <- replace(b, held, at)
      start[free] <- multiple * b[free]
      loss <- function(step) -value(replace(start, free, start[free] + root %*% step))
      -optim(0 * b[free], loss, method = "BFGS", control = list(reltol = 1e-16, maxit = 5000))$value
    }
    2 * (value(b) - max(sapply(c(0, 1, 2, 3, 4, 6), peak)))
  }
  limit <- function(term, side) {
    at <- function(reach) b[[term]] + side * reach * sqrt(vcov(model)[term, term])
    gap <- function(reach) ratio(term, at(reach)) - qchisq(0.95, 1)
    at(uniroot(gap, c(0.5, 2), extendInt = "upX", tol = 1e-10)$root)
  }
  each <- function(f, ...) sapply(tested$global, f, ..., simplify = FALSE)
  c(answers(b, vcov(model), ratio), list(
    p_value = each(function(term) pchisq(ratio(term), 1, lower.tail = FALSE)),
    ci_low = each(limit, -1), ci_high = each(limit, 1), loglik = c(logLik(model))))
}
d$heavy <- as.integer(d$whole > 0.8)

mm <- function(formula, rows) {
  set.seed(1)
  model <- lmrob(formula, rows, k.max = 5000, max.it = 500, refine.tol = 1e-11, rel.tol = 1e-11)
  own <- summary(model)
  c(answers(coef(model), vcov(model)), list(
    p_value = as.list(coef(own)[tested$global, 4]), scale = model$scale,
    r2 = own$r.squared, adj_r2 = own$adj.r.squared,
    first_weights = unname(weights(model, "robustness")[1:10])))
}

write_json(list(
  fractional = answers(coef(plain), vcovHC(plain, "HC3")),
  fractional_clusters = answers(coef(plain), vcovCL(plain, cluster = d$boat)),
  fractional_survey = answers(coef(surveyed), vcov(surveyed)),
  firth_separated = firth(heavy ~ y1 + y2 + t, d[1:40, ]),
  firth_level_without_events = firth(old ~ y1 + y2 + t + sex, d[1:80, ]),
  mm = mm(rings ~ y1 + y2 + t + sex, d),
  mm_few = mm(rings ~ y1 + y2 + t, d[1:120, ]),
  mm_frequencies = mm(rings ~ y1 + y2 + t, d[rep(1:120, d$count[1:120]), ])
), "tests/r/robust.json", digits = NA, auto_unbox = TRUE)
