# Times R on one table: see peers.py. Arguments: folder, family, rows, parts.
arguments <- commandArgs(TRUE)
family <- arguments[2]
rows <- as.integer(arguments[3])
parts <- as.integer(arguments[4])
read <- function(name, height, width) {
  matrix(readBin(file.path(arguments[1], name), "double", height * width), height)
}
table <- read("table", rows, parts + 1)
basis <- read("basis", parts, parts - 1)

peer <- switch(family,
  gaussian = list("lm", function(f, d) lm(f, d)),
  logit = ,
  probit = list("glm", function(f, d) glm(f, binomial(family), d)),
  poisson = list("glm", function(f, d) glm(f, poisson(), d)),
  gamma = list("glm", function(f, d) glm(f, Gamma("log"), d)),
  negbin = list("glm.nb", function(f, d) MASS::glm.nb(f, d)),
  list("clm", function(f, d) ordinal::clm(f, data = d, link = sub("ordered_", "", family)))
)

job <- function() {
  logs <- log(table[, -1])
  y <- if (peer[[1]] == "clm") ordered(table[, 1]) else table[, 1]
  d <- list(y = y, balances = logs %*% basis, t = rowSums(logs) / sqrt(parts))
  models <- lapply(c(y ~ balances + t, y ~ balances, y ~ t, y ~ 1), peer[[2]], d)
  list(sapply(models, logLik), sqrt(diag(vcov(models[[1]]))))
}

times <- c()
while (sum(times) < 1.5 && length(times) < 25) {
  start <- Sys.time()
  job()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(sprintf('["%s", %g]', peer[[1]], median(if (length(times) > 1) times[-1] else times)))
