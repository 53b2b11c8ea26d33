package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"example.com/tandem/internal/runtime/minidfs"
	"example.com/tandem/internal/testkit/minidfstest"
)

// serveMiniDFS runs `tandem minidfs` until the test ends, and returns its first line.
func serveMiniDFS(t *testing.T) string {
	ctx, interrupt := context.WithCancel(context.Background())
	output, printed := io.Pipe()
	root := rootCommand()
	root.SetArgs([]string{"minidfs", "--block-size", "1KiB"})
	root.SetOut(printed)
	root.SetErr(t.Output())
	ended := make(chan error, 1)
	go func() {
		err := root.ExecuteContext(ctx)
		printed.CloseWithError(err)
		ended <- err
	}()
	line, err := bufio.NewReader(output).ReadString('\n')
	minidfstest.Check(t, err)
	url := strings.TrimSpace(line)
	t.Cleanup(func() {
		interrupt()
		if err := <-ended; err != nil {
			t.Error(err)
		}
		if left, found := minidfs.Find(url); found {
			t.Errorf("Java, process %d, outlived the command", left.Pid)
		}
	})
	return url
}

func TestFSOnMiniDFS_Long(t *testing.T) {
	url, text := serveMiniDFS(t), strings.Repeat("wheat\n", 500)
	t.Chdir(t.TempDir())
	if err := os.WriteFile("crops", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ line, prints, fails string }{
		{line: "put crops @/in/"},
		{line: "put - @/in/typed"},
		{line: "put crops @/in", fails: "--force"},
		{line: "put crops @/in --force --json", prints: `"@/in/crops"`},
		{line: "ls @/", prints: "@/in/\n"},
		{line: "ls @/in/c* --json", prints: `"bytes": 3000`},
		{line: "cat @/in", prints: text + "rice\n"},
		{line: "hadoop-fs -cat @/in/crops", prints: text},
		{line: "get @/in/* one", fails: "need a folder"},
		{line: "get @/in/crops crops both/", fails: "would both be copied"},
		{line: "get @/in back"},
		{line: "cat back/crops", prints: text},
		{line: "rm @/in", fails: "-r removes"},
		{line: "rm @/in/crops,@/in/typed", fails: "in/crops,"},
		{line: "rm @/in/typed @/none", fails: "@/none does not exist"},
		{line: "rm -r @/", fails: "root"},
		{line: "rm -r back/.", fails: "slip"},
		{line: "cat @/in/typed", prints: "rice\n"},
		{line: "rm -r @/in"},
		{line: "ls @/ --json", prints: "[]"},
	} {
		at := strings.NewReplacer("@", url).Replace
		var out strings.Builder
		root := rootCommand()
		group := "fs "
		if strings.HasPrefix(step.line, "hadoop-fs") {
			group = "minidfs "
		}
		root.SetArgs(strings.Fields(group + at(step.line)))
		root.SetIn(strings.NewReader("rice\n"))
		root.SetOut(&out)
		err := root.ExecuteContext(t.Context())
		if (err != nil) != (step.fails != "") || err != nil && !strings.Contains(err.Error(), at(step.fails)) {
			t.Fatalf("%s: got the error %v; want %q", step.line, err, step.fails)
		}
		if !strings.Contains(out.String(), at(step.prints)) {
			t.Fatalf("%s printed %q; want %q", step.line, &out, step.prints)
		}
	}
}
