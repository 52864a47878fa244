"""The region-topic model: the Gibbs kernel, topic priors and AD-LDA rounds."""
