"""The region-topic model: candidate weights, the Gibbs kernel, AD-LDA rounds, decoding."""
