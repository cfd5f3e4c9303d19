import os

# By default OpenMP threads spin while they wait. When another process wants one of two cores,
# that makes a model ten times slower. This must be set before torch is imported.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
