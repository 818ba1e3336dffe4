# Fits ranger on exported rows. Usage: Rscript ranger.R TABLES FEATURES TREES [SCORES]
suppressMessages(library(ranger))
args <- commandArgs(trailingOnly = TRUE)
features <- as.integer(args[2])
threads <- as.integer(Sys.getenv("OMP_NUM_THREADS"))

floats <- function(name) {
  path <- file.path(args[1], paste0(name, ".f32"))
  readBin(path, "double", n = file.size(path) / 4, size = 4)
}
rows <- function(name) {
  values <- floats(name)
  # Below every value, as for the other forests.
  values[is.na(values)] <- -1e30
  matrix(values, ncol = features, byrow = TRUE, dimnames = list(NULL, paste0("f", seq_len(features))))
}

x <- rows("train")
y <- factor(floats("labels"))
seconds <- system.time(model <- ranger(
  x = x, y = y, num.trees = as.integer(args[3]), probability = TRUE, min.node.size = 1,
  oob.error = FALSE, num.threads = threads, seed = 1, verbose = FALSE
))[["elapsed"]]
if (length(args) > 3) {
  rm(x)
  writeBin(predict(model, rows("test"), num.threads = threads, verbose = FALSE)$predictions[, "1"], args[4], size = 4)
}
cat(sprintf('{"fit": %f}\n', seconds))
