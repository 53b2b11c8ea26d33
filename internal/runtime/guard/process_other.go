//go:build !linux

package guard

import "syscall"

func adoptOrphans() {}

func killAll(group int, _ <-chan struct{}) { _ = syscall.Kill(-group, syscall.SIGKILL) }
