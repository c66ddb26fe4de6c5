# Selections from recorded corpora, for `evaluate --data` and for the columns of a table.
data:
  recorded:
    locata: {corpus: locata, splits: [dev, eval], array: benchmark2, tasks: [1, 2]}
    locata-nao: {corpus: locata, splits: [dev, eval], array: benchmark2}
    locata-eigenmike: {corpus: locata, splits: [dev, eval], array: eigenmike}
    locata-dicit: {corpus: locata, splits: [dev, eval], array: dicit}
    locata-dummy: {corpus: locata, splits: [dev, eval], array: dummy}
    rsl-dev: {corpus: rsl2019, splits: [dev]}
    rsl-eval: {corpus: rsl2019, splits: [eval]}
    realman: {corpus: realman, splits: [test]}
    realman-val: {corpus: realman, splits: [val]}
