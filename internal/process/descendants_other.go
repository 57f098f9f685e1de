//go:build !linux

package process

import "syscall"

// AdoptOrphans does nothing: on this system, only a process group holds processes together.
func AdoptOrphans() {}

// Childless reports false, since orphans cannot be seen.
func Childless() bool { return false }

// dieWithParent returns no attributes, since this system has none for it.
func dieWithParent() *syscall.SysProcAttr { return nil }

// KillDescendants does nothing, like [AdoptOrphans].
func KillDescendants(int) {}
