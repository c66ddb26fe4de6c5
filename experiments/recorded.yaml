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
    sslr: {corpus: sslr, splits: [test]}
    sslr-human: {corpus: sslr, splits: [human]}
    dcase2021: {corpus: dcase2021, splits: [test]}
    tut-ca: {corpus: tut-ca, splits: [test], subset: 4}
    starss22: {corpus: starss22, splits: [test]}
    starss23: {corpus: starss23, splits: [test]}
  stand_ins:  # what tables and recipes take where a corpus is absent
    sslr: pepper-rooms
    dcase2021: tetrahedral-rooms
    tut-ca: circle-rooms
    planar-measured: planar-test
    events-measured: events-test
