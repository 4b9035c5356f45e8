import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program does before it loads NumPy
