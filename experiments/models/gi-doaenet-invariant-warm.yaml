extends: gi-doaenet-warm
label: GI-DOAEnet (PM), order-invariant, warm-start variant
model:
  options: {order_invariant: true}
