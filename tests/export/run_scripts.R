# Runs every script in this folder in one session, and saves the tables that each leaves.
found <- list()
for (file in list.files(pattern = "\\.R$")) {
  scope <- new.env()
  warned <- character()
  failure <- tryCatch(
    withCallingHandlers(
      {
        capture.output(source(file, scope))
        NULL
      },
      warning = function(w) {
        warned <<- c(warned, conditionMessage(w))
        invokeRestart("muffleWarning")
      }
    ),
    error = conditionMessage
  )
  found[[file]] <- list(
    problems = I(c(warned, failure)),
    terms = as.list(rownames(scope$coefficients)),
    coefficients = scope$coefficients,
    tests = scope$tests,
    fit = if (is.numeric(scope$fit)) as.list(scope$fit)
  )
}
jsonlite::write_json(found, "found.json", digits = NA, auto_unbox = TRUE, null = "null")
