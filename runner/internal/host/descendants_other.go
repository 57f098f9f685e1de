//go:build !linux

package host

import "syscall"

// AdoptOrphans does nothing: on this system, only a process group holds processes together.
func AdoptOrphans() {}

// DieWithParent returns no attributes, since this system has none for it.
func DieWithParent() *syscall.SysProcAttr { return nil }

// KillDescendants does nothing, like [AdoptOrphans].
func KillDescendants(int) {}
