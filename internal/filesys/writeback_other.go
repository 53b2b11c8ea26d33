//go:build !linux

package filesys

import "os"

func startWriteBack(*os.File, int64, int64) {}
