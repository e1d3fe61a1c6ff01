"""Ask Linux to confine this process: Landlock guards the files, and seccomp all the rest."""

import errno
import os
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

import numpy as np

import logitlab
from logitlab.course.runners.process import MAX_OUTPUT_BYTES
from logitlab.course.runners.worker import MEMORY_BYTES

assert sys.platform == "linux"

import resource  # noqa: E402
import termios  # noqa: E402

import landlockpy  # noqa: E402
from landlockpy import AccessFS  # noqa: E402

try:
    import pyseccomp
except RuntimeError:  # the system has no libseccomp
    pyseccomp = None

SYSTEM_FILES = "/lib /lib64 /usr/lib /usr/lib64 /usr/share/zoneinfo /etc/ld.so.cache /dev/urandom"
# All that computing needs. Nothing here opens a socket, starts a program or signals another.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync
    ftruncate stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents64 getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat umask
    brk mmap munmap mremap mprotect madvise mbind futex set_robust_list set_tid_address rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer exit exit_group
    clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep poll ppoll select
    pselect6 sched_yield sched_getaffinity getrandom getrusage sysinfo uname
    getpid getppid gettid getuid geteuid getgid getegid
"""
CLONE_THREAD, F_SETOWN, F_DUPFD_CLOEXEC = 0x10000, 8, 1030
NOBODY = 65534


def missing() -> str:
    """What this system lacks for full confinement, if anything."""
    if not _has_landlock():
        return "It has no Landlock, which needs Linux 5.13 or later."
    return "" if pyseccomp else "It has no libseccomp (the package libseccomp2 on Debian)."


def confine(scratch: Path, unprivileged: bool) -> None:
    """Give up, for good, whatever this system lets a process give up."""
    for kind, most in [
        (resource.RLIMIT_DATA, MEMORY_BYTES),
        (resource.RLIMIT_AS, 4 * MEMORY_BYTES),  # which also counts shared mappings
        (resource.RLIMIT_FSIZE, MAX_OUTPUT_BYTES),
        (resource.RLIMIT_CORE, 0),
    ]:
        with suppress(ValueError):  # a stricter limit is already in force
            resource.setrlimit(kind, (most, most))
    if _has_landlock():
        _guard_files(scratch)
    if unprivileged:
        scratch.parent.chmod(0o711)
        os.chown(scratch, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    if pyseccomp:
        try:
            _guard_system_calls()
        except OSError:
            if not unprivileged:  # a container may forbid filters, and then it is the guard itself
                raise


def _has_landlock() -> bool:
    with suppress(OSError):  # an older container refuses even the question
        return landlockpy.supported()
    return False


def _libraries() -> set[str]:
    """Where Python's modules are. The rest of sys.path may hold the instructor's own files."""
    return {
        *SYSTEM_FILES.split(),
        *(path for path in sys.path if path.endswith(("site-packages", "dist-packages"))),
        *(sysconfig.get_config_var(name) or "" for name in ("LIBDIR", "LIBDEST")),
        *(os.path.dirname(module.__file__ or "") for module in (os, np, logitlab)),
    }


LIBRARIES = sorted(filter(os.path.exists, _libraries()))


def _guard_files(scratch: Path) -> None:
    read = AccessFS.READ_FILE | AccessFS.READ_DIR
    write = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    arrange = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
    with landlockpy.Ruleset() as rules:
        for path in LIBRARIES:
            rules.allow_path(path, read if os.path.isdir(path) else AccessFS.READ_FILE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | write)
        rules.allow_path(scratch, read | write | arrange)
        rules.restrict()


def _guard_system_calls() -> None:
    rules, arg = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM)), pyseccomp.Arg
    for name in SYSTEM_CALLS.split():
        rules.add_rule(pyseccomp.ALLOW, name)
    for name, condition in [
        ("clone", arg(0, pyseccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)),  # threads, not children
        ("tgkill", arg(0, pyseccomp.EQ, os.getpid())),
        ("prlimit64", arg(2, pyseccomp.EQ, 0)),  # to read a limit, not to change one
        # Python asks whether a file is a terminal, and sets its own files' flags.
        *[
            ("ioctl", arg(1, pyseccomp.EQ, request))
            for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)
        ],
        ("fcntl", arg(1, pyseccomp.LT, F_SETOWN)),
        ("fcntl", arg(1, pyseccomp.EQ, F_DUPFD_CLOEXEC)),
        # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
        *[
            (call, arg(flags, pyseccomp.MASKED_EQ, mask, value))
            for call, flags in [("open", 1), ("openat", 2)]
            for mask, value in [(os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)]
        ],
    ]:
        rules.add_rule(pyseccomp.ALLOW, name, condition)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")  # so that the C library tries clone
    rules.load()
