# R's residuals, influence and proportional-odds tests for the cases of models.R.
# From the project's root: Rscript tests/r/diagnostics.R
definitions <- parse("tests/r/models.R")
for (each in definitions) if (!grepl("^(answers|writeLines)", deparse(each)[1])) eval(each)

# The distribution function just below each observed value, and at it.
steps <- function(m, case, d) {
  y <- d[[case$response]]
  mu <- fitted(m)
  if (inherits(m, "clm")) {
    p <- predict(m, type = "cum.prob")
    return(list(below = p$cprob2, at = p$cprob1))
  }
  size <- if (is.null(case$trials)) 1 else d[[case$trials]]
  cdf <- switch(case$family,
    gaussian = function(k) pnorm(y, mu, sigma(m)),
    gamma = function(k) pgamma(y / mu / summary(m)$dispersion, 1 / summary(m)$dispersion),
    poisson = function(k) ppois(k, mu),
    negbin = function(k) pnbinom(k, mu = mu, size = m$theta),
    function(k) pbinom(k, size, mu))
  list(below = cdf(y - 1), at = cdf(y))
}

by_row <- function(m, case, d, terms) {
  if (inherits(m, "clm")) {
    scores <- estfun(m)
    return(list(leverage = hatvalues(lm(reformulate(terms, "count"), d)),
                cooks_distance = rowSums((scores %*% vcov(m)) * scores) / length(coef(m))))
  }
  out <- lapply(c(response = "response", pearson = "pearson", deviance = "deviance", working = "working"),
                function(type) residuals(m, type))
  if (case$family == "gaussian") out$dfbeta <- dfbeta(m)[, "y2"]
  standardised <- if (case$family == "gaussian") rstandard(m) else rstandard(m, type = "pearson")
  c(out, list(fitted = fitted(m), leverage = hatvalues(m), cooks_distance = cooks.distance(m),
              std_residual = standardised, partial = residuals(m, "partial")[, "y2"]))
}

# Brant's covariance for any link, from separate glm fits. With `cluster`, a sandwich of their scores.
brant <- function(d, case, terms, link, cluster = NULL) {
  y <- as.integer(factor(d[[case$response]]))
  X <- model.matrix(reformulate(terms), d)
  family <- binomial(link)
  fits <- lapply(seq_len(max(y) - 1), function(j) {
    m <- suppressWarnings(glm(y > j ~ X - 1, family, control = tight))
    for (i in 1:12) m <- suppressWarnings(glm(y > j ~ X - 1, family, start = coef(m), control = tight))
    m
  })
  slope <- function(m) family$mu.eta(predict(m)) / family$variance(fitted(m))
  block <- function(j, k) {
    events <- fitted(fits[[max(j, k)]]) - fitted(fits[[j]]) * fitted(fits[[k]])
    vcov(fits[[j]]) %*% t(X * slope(fits[[j]]) * slope(fits[[k]]) * events) %*% X %*% vcov(fits[[k]])
  }
  cuts <- seq_along(fits)
  V <- do.call(rbind, lapply(cuts, function(j) do.call(cbind, lapply(cuts, block, j = j))))
  if (!is.null(cluster)) {
    totals <- rowsum(do.call(cbind, lapply(fits, function(m) estfun(m) %*% vcov(m))), cluster)
    V <- crossprod(totals) * nrow(totals) / (nrow(totals) - 1)
  }
  beta <- sapply(fits, coef)
  wald <- function(rows) {
    D <- diff(diag(length(cuts))) %x% diag(ncol(X))[rows, , drop = FALSE]
    c(t(D %*% c(beta)) %*% solve(D %*% V %*% t(D), D %*% c(beta)))
  }
  list(overall = wald(-1), terms = sapply(2:ncol(X), wald), slopes = unname(beta[-1, ]))
}

diagnose <- function(case) {
  d <- with_coordinates(case, prepared(case$data))
  own <- c(paste0("y", seq_len(nrow(case$sbp))), "t")
  terms <- c(own, case$covariates)
  m <- fit(case, own, d)
  all <- c(by_row(m, case, d, terms), steps(m, case, d))
  rows <- sort(unique(c(seq(1, nrow(d), length.out = 8) %/% 1, order(-all$cooks_distance)[1:4])))
  out <- list(rows = rows - 1, by_row = lapply(all, function(x) unname(x[rows])),
              cooks_sum = sum(all$cooks_distance))
  if (case$data == "defects") out$pearson <- sum(residuals(m, "pearson")^2)
  if (case$family == "gaussian") {
    weighted <- lm(formula(m), d, weights = weight)
    out$weighted <- list(leverage = hatvalues(weighted)[rows], std_residual = rstandard(weighted)[rows],
                         cooks_distance = cooks.distance(weighted)[rows])
  }
  if (inherits(m, "clm")) {
    link <- sub("ordered_", "", case$family)
    out$brant <- brant(d, case, terms, link)
    out$brant_clustered <- brant(d, case, terms, link, d$site)
  }
  if (case$family == "ordered_logit") {
    test <- car::poTest(polr(reformulate(terms, sprintf("factor(%s)", case$response)), d))
    # poTest fills both off-diagonal blocks with the same matrix, where one is the other's transpose.
    # That leaves the terms' tests right; for the overall test, the lower blocks are put right here.
    V <- test$vcov
    V[lower.tri(V)] <- t(V)[lower.tri(V)]
    change <- test$D %*% c(test$b[, -1])
    out$car <- list(terms = test$chisq.p, df = test$df,
                    overall = c(t(change) %*% solve(test$D %*% V %*% t(test$D), change)))
  }
  out
}

chosen <- cases[!grepl("collinear", names(cases))]
found <- vapply(chosen, function(case) toJSON(diagnose(case), digits = I(11), auto_unbox = TRUE), "")
writeLines(c("{", paste0('"', names(chosen), '": ', found, c(rep(",", length(chosen) - 1), "")), "}"),
           "tests/r/diagnostics.json")
