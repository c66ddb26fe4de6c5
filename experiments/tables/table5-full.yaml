# Table V's simulated columns on the full test sets, as docs/results.md gives them.
extends: table5
title: Table V of the GI-DOAEnet paper, on the full simulated test sets
rows: [shipped, srp-phat, music]
rows_if_downloaded: []
columns: [nao, respeaker, dynamic]
test_scenes: 2000
test_recordings: null
fewer_scenes: {dynamic: 900, gi-doaenet-fm: 2000, neural-srp-warm: 300, neural-srp-2h: 300}
profiles:
  smoke: {test_scenes: 3}
