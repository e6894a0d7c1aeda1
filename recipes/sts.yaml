description: The latent feature alone on the five test sets of STS-2012, with TF-IDF and LSA beside it.
task: similarity
data:
  sts-2012:
    reader: sts
    source: sts-2012
features: [latent-wmf]
baselines: [tfidf-cosine, lsa]
learner: identity
# Nothing is trained on ratings, so there are only test sets.
ablation: {on: test}
