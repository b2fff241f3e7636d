# One cross-validated path on all pairwise log-ratios, with coda4microbiome's alpha of 0.9.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
table <- as.matrix(read.csv(arguments[1]))
y <- table[, 1]
logs <- table[, -1]
pairs <- combn(ncol(logs), 2)
ratios <- logs[, pairs[1, ]] - logs[, pairs[2, ]]
set.seed(1)
times <- replicate(3, system.time(cv.glmnet(ratios, y, family = arguments[2], alpha = 0.9)))
cat(median(times["user.self", ] + times["sys.self", ]))
