# As the paper's equations describe it, where the released network depends on microphone order.
extends: gi-doaenet-pm
label: GI-DOAEnet (PM), order-invariant variant
model:
  options: {order_invariant: true}
