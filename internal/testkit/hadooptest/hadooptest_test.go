package hadooptest

import (
	"bytes"
	"os/exec"
	"testing"
)

// CI runs this early, so that Maven fetches the jars while the linter works.
func TestTheStreamingJarRuns_Long(t *testing.T) {
	usage, err := exec.Command(Install(t, nil).Mapred, "streaming", "-help").CombinedOutput()
	if err != nil || !bytes.Contains(usage, []byte("-numReduceTasks")) {
		t.Errorf("%v\n%s", err, usage)
	}
}
