label: SRP-PHAT, tuned
model:
  name: srp-phat
