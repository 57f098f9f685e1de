package counter

import (
	"errors"
	"runtime"
)

// CheckHardware says why this machine has no counter that works, if it has none.
func CheckHardware() error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	h, err := ForThread()
	if err != nil {
		return err
	}
	defer h.Close()
	count, err := h.Read()
	if err == nil && count == 0 { // as under a hypervisor that only pretends
		return errors.New("the hardware counter does not move")
	}
	return err
}
