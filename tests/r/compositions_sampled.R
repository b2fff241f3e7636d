# R's answers for a compositional response with clusters and survey weights, on the simulated regions.
# Run from the project's root: Rscript tests/r/compositions_sampled.R
library(sandwich)
library(survey)
data <- read.csv("coda_widgets/data/datasets/regions.csv")
row <- seq_len(nrow(data)) - 1
group <- floor(sqrt(2 * row + 4))  # 20 clusters of 3 to 21 rows
weight <- 1 + (row %% 7)^2
logs <- function(name) log(as.matrix(data[paste0(name, c("_farming", "_industry", "_services"))]))
# Farming against the rest, then industry against services.
basis <- cbind(c(2, -1, -1) / sqrt(6), c(0, 1, -1) / sqrt(2))
wide <- data.frame(
  y = logs("output") %*% basis, jobs = logs("jobs") %*% basis,
  investment = logs("investment") %*% basis, coast = data$coast, group, weight, row
)
long <- reshape(wide, 1:6, direction = "long", idvar = "row", timevar = "balance")

three_ways <- function(formula, d, kept) {
  plain <- lm(formula, d)
  clustered <- vcovCL(plain, cluster = d$group, type = "HC1")
  cr2 <- clubSandwich::coef_test(plain, "CR2", cluster = d$group, test = "Satterthwaite")
  survey <- function(ids) coef(summary(svyglm(formula, svydesign(ids, weights = ~weight, data = d))))
  tables <- list(
    textbook = lmtest::coeftest(plain, clustered, df = length(unique(group)) - 1)[, ],
    cr2 = as.matrix(cr2[c("beta", "SE", "tstat", "p_Satt")]),
    weights = survey(~row),
    both = survey(~group)
  )
  lapply(tables, function(each) unname(each[kept, ]))
}
scalar <- three_ways(y ~ 0 + factor(balance) + jobs + investment, long, 3:4)
each <- lapply(c("y.1", "y.2"), function(y) {
  three_ways(reformulate(c("jobs.1", "jobs.2", "coast"), y), wide, 1:4)
})

# Joint tests of the four slopes on jobs, with a set of coefficients for each response balance.
tall <- merge(long[c("row", "balance", "y")], wide)
formula <- y ~ 0 + factor(balance) + factor(balance):(jobs.1 + jobs.2 + coast)
plain <- lm(formula, tall)
cells <- grep("jobs", names(coef(plain)))
htz <- clubSandwich::Wald_test(
  plain, clubSandwich::constrain_zero(cells), "CR2", cluster = tall$group, test = c("chi-sq", "HTZ")
)
wald <- function(b, v) sum(b[cells] * solve(v[cells, cells], b[cells]))
clustered <- vcovCL(plain, cluster = tall$group, type = "HC0") * (nrow(data) - 1) / (nrow(data) - 4)
weighted <- svyglm(formula, svydesign(~group, weights = ~weight, data = tall))

jsonlite::write_json(
  list(
    scalar = scalar,
    matrix = Map(rbind, each[[1]], each[[2]]),
    chi_square = list(
      textbook = wald(coef(plain), clustered),
      cr2 = 4 * htz$Fstat[1],
      both = wald(coef(weighted), vcov(weighted))
    ),
    htz_df = htz$df_denom[2] + 3
  ),
  "tests/r/compositions_sampled.json", digits = NA, auto_unbox = TRUE, pretty = TRUE
)
