//go:build !cgo

package store

const haveSQLite = false

func isBusy(error) bool { return false }

func isNotDatabase(error) bool { return false }

func isFull(error) bool { return false }
