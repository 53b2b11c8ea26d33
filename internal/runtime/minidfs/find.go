package minidfs

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// addressName is the file, in a cluster's folder, that holds its URL.
const addressName = "address"

// An Instance is a MiniDFS that another process may have started.
type Instance struct {
	Pid      int
	BlockDir string
}

// Find looks for the MiniDFS at url among this user's processes. Only Linux lists them.
func Find(url string) (Instance, bool) {
	url = strings.Replace(url, "//localhost:", "//127.0.0.1:", 1)
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, process := range processes {
		arguments, _ := os.ReadFile(process) // it may have ended
		_, rest, isLauncher := strings.Cut(string(arguments), "\x00Launcher\x00")
		if !isLauncher {
			continue
		}
		dir, _, _ := strings.Cut(rest, "\x00")
		if address, _ := os.ReadFile(filepath.Join(dir, addressName)); string(address) == url {
			pid, err := strconv.Atoi(filepath.Base(filepath.Dir(process)))
			return Instance{pid, blockDir(dir)}, err == nil
		}
	}
	return Instance{}, false
}

func blockDir(dir string) string { return filepath.Join(dir, "storage", "data") }
