import os

# The tests already use every core, and a thread for each core in each process only fights them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
