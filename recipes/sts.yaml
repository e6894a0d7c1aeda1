description: The latent feature alone on the five test sets of STS-2012, with TF-IDF and LSA beside it.
task: similarity
data:
  sts-2012:
    reader: sts
    source: sts-2012
features:
  latent-wmf: &weighting {sublinear_tf: true, keep_unknown: true}
baselines:
  wmf-as-published: {name: latent-wmf}
  tfidf-cosine: *weighting
  lsa: *weighting
learner: identity
# Nothing is trained on ratings, so there are only test sets.
ablation: {on: test}
