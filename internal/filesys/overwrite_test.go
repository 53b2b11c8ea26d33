package filesys

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tandem/internal/testkit/minidfstest"
)

// named returns files that hold their own names.
func named(names ...string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = name
	}
	return files
}

func TestAnOverwriteChangesNothingUntilItCommits(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, parent string) {
		for name, r := range reruns {
			if strings.HasPrefix(parent, hdfsScheme) { // HDFS takes only UTF-8.
				r.before = maps.Clone(r.before)
				delete(r.before, oddName)
			}
			dir := Join(parent, name)
			fillFolder(t, f, dir, r.before)
			failed, _ := overwriting(t, f, dir, "failed", r.how, r.written)
			writers := slices.Sorted(maps.Keys(r.written))
			wantError(t, failed.Commit(f, writers, Manifest{"lost": 1}), nil, "lost is gone")
			must(t, failed.Abort(f))
			wantOnly(t, f, dir, r.before)

			half, _ := overwriting(t, f, dir, "half", r.how, r.written)
			must(t, half.swapIn(f, writers, nil))
			must(t, half.Abort(f))
			wantOnly(t, f, dir, r.before)

			_, commit := overwriting(t, f, dir, "job", r.how, r.written)
			var commits sync.WaitGroup
			for range 3 {
				commits.Go(func() {
					if err := commit(newFS(t, Options{})); err != nil {
						t.Error(err)
					}
				})
			}
			commits.Wait()
			wantOnly(t, f, dir, r.after)
		}
	})
}

func TestAFailedOverwriteLeavesAFolderOnlyIfThereWasOne(t *testing.T) {
	f, dir := newFS(t, Options{}), t.TempDir()
	must(t, f.Mkdir(Join(dir, "empty")))
	for _, name := range []string{"empty", "new"} {
		out, _ := overwriting(t, f, Join(dir, name), "job", OverwriteAll, named("part-00000"))
		must(t, out.Abort(f))
		if out.HasData {
			t.Errorf("%s is said to have had data", name)
		}
	}
	wantTree(t, f, dir, "empty/")
}

func TestALinkToAnOutputOutlivesAKilledJob(t *testing.T) {
	f, dir := newFS(t, Options{}), t.TempDir()
	link := Join(dir, "link")
	fillFolder(t, f, Join(dir, "out"), named("_SUCCESS", "part-00000"))
	must(t, os.Symlink("out", link))
	overwriting(t, f, link, "killed", OverwriteAll, named("part-00001"))
	_, commit := overwriting(t, f, link, "job", OverwriteAll, named("part-00002"))
	must(t, commit(f))
	wantTree(t, f, link, ".job-job=", "_SUCCESS=", "part-00002=part-00002")
}

// A listingStore notes the folders that are listed.
type listingStore struct {
	localStore
	listed *sync.Map
}

func (s listingStore) list(name string) ([]File, error) {
	s.listed.Store(name, true)
	return s.localStore.list(name)
}

func TestPartitionsThatAreKeptAreNotListed(t *testing.T) {
	f, dir, listed := newFS(t, Options{}), t.TempDir(), &sync.Map{}
	f.local = listingStore{listed: listed}
	fillFolder(t, f, dir, named("d=1/h=1/part-00000", "d=2/h=1/part-00000", "d=3/h=1/part-00000", "d=3/h=2/part-00000"))
	_, commit := overwriting(t, f, dir, "job", OverwritePartitions, named("d=3/h=2/part-00001"))
	must(t, commit(f))
	for folder, want := range map[string]bool{"d=2": false, "d=3/h=1": false, "d=3/h=2": true} {
		if _, got := listed.Load(Join(dir, folder)); got != want {
			t.Errorf("%s was listed: %v", folder, got)
		}
	}
	wantTree(t, f, Join(dir, "d=3/h=2"), "part-00001=d=3/h=2/part-00001")
}

func TestAJobThatIsTakenOverFails(t *testing.T) {
	onBoth(t, func(t *testing.T, f *FS, dir string) {
		plain := runJob(t, f, Join(dir, "out"), "plain")
		halfCommitted(t, f, plain)
		_, olderCommit := overwriting(t, f, plain.Dir, "older", OverwriteAll, named("part-00001"))
		_, commit := overwriting(t, f, plain.Dir, "newer", OverwriteAll, named("part-00002"))
		must(t, commit(f))
		wantError(t, plain.Commit(f, winners), fs.ErrNotExist, "taken the folder over")
		wantError(t, olderCommit(f), fs.ErrNotExist, "taken the folder over")
		wantOnly(t, f, plain.Dir, map[string]string{"_SUCCESS": "", ".job-newer": "", "part-00002": "part-00002"})
	})
}

func TestOnlyAJobsOutputIsOverwritten(t *testing.T) {
	f, _ := failingAt(0, nil)
	for i, c := range []struct {
		how     Overwrite
		files   string
		refusal string
	}{
		{OverwriteAll, "_SUCCESS ._SUCCESS.crc part-r-00000.gz .part-r-00000.gz.crc errors-m-00003 late-r-00000.snappy.parquet by/year-r-00001", ""},
		{OverwriteAll, "_SUCCESS part-r-00000/data part-r-00000/index _logs/history/job_1", ""},
		{OverwriteAll, "_SUCCESS _metadata dt=1/part-00000-6b1f.c000.snappy.parquet dt=2/data_0.parquet", ""},
		{OverwriteAll, "000000_0 000000_0_copy_1 000001_0.gz .hive-staging_hive_1/x", ""},
		{OverwriteAll, "part-00000 _temporary/0/task/part-00001", ""},
		{OverwritePartitions, "d=1/h=1/data_0.parquet d=1/h=1/_SUCCESS d=1_$folder$", ""},

		{OverwriteAll, "thesis.tex", "it holds thesis.tex"},
		{OverwriteAll, ".bashrc .ssh/config", "it holds .bashrc"},
		{OverwriteAll, "_SUCCESS part-00000 notes.txt", "it holds notes.txt"},
		{OverwriteAll, "_SUCCESS part-00000 photos/1.jpg", "it holds photos/1.jpg"},
		{OverwriteAll, "part-1.txt part-2.txt", "it holds part-1.txt"},
		{OverwriteAll, "260114_093012.jpg", "it holds 260114_093012.jpg"},
		{OverwriteAll, "011426_1.gz", "it holds 011426_1.gz"},
		{OverwriteAll, "000001_10.png", "it holds 000001_10.png"},
		{OverwriteAll, "order-r-12345.pdf", "it holds order-r-12345.pdf"},
		{OverwriteAll, "scan-r-20260114.pdf", "it holds scan-r-20260114.pdf"},
		{OverwriteAll, "_SUCCESS part-00000 by/year/_SUCCESS by/year/part-00000", "it holds by/year, which is another job's output"},
		{OverwriteAll, "monday/_SUCCESS monday/part-00000", "the folder monday"},
		{OverwriteAll, "d=1/_SUCCESS d=1/part-00000", "a table of many jobs' outputs"},
		{OverwritePartitions, "d=1/h=1/part-00000 _delta_log/0.json", "it holds _delta_log/0.json"},
		{OverwritePartitions, "_SUCCESS part-00000", "holds part-00000, and the job partitions by d, h"},
		{OverwritePartitions, "_SUCCESS h=1/d=1/part-00000", "holds h=1,"},
		{OverwritePartitions, "_SUCCESS d=1/part-00000", "holds d=1/part-00000,"},
		{OverwritePartitions, "_SUCCESS d=1/h=1/m=1/part-00000", "holds d=1/h=1/m=1,"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			dir := t.TempDir()
			fillFolder(t, f, dir, named(strings.Fields(c.files)...))
			before := tree(t, f, dir)
			out, err := f.ClaimToOverwrite(dir, "job", c.how, byDayAndHour)
			if c.refusal != "" {
				wantError(t, err, nil, c.refusal)
			} else if err != nil || !out.HasData || out.Abort(f) != nil {
				t.Errorf("the claim gave %+v, %v", out, err)
			}
			wantTree(t, f, dir, before...)
		})
	}
	file := put(t, f, Join(t.TempDir(), "part-00000"), nil)
	_, err := f.ClaimToOverwrite(file.Path, "job", OverwriteAll, nil)
	wantError(t, err, nil, "it is a file")
}

func TestTheCommitLooksAtTheFolderAgain(t *testing.T) {
	f, _ := failingAt(0, nil)
	for added, refusal := range map[string]string{"notes.txt": "it holds notes.txt", "d=1/h=2/m=1/part-00000": "holds d=1/h=2/m=1,"} {
		dir, files := t.TempDir(), named("_SUCCESS", "d=1/h=1/part-00000")
		fillFolder(t, f, dir, files)
		out, commit := overwriting(t, f, dir, "job", OverwritePartitions, named("d=1/h=2/part-00000"))
		files[added] = "added meanwhile"
		fillFolder(t, f, dir, files)
		wantError(t, commit(f), nil, refusal)
		must(t, out.Abort(f))
		wantOnly(t, f, dir, files)
	}
}

func TestAPartitionIsReplacedHoweverItIsSpelt(t *testing.T) {
	f, dir := newFS(t, Options{}), t.TempDir()
	fillFolder(t, f, dir, named("d=a%20b/h=1/part-0.parquet", "d=a%20b/h=2/part-0.parquet", "_rejects/.keep", "_rejects/d=a%20b/h=1/part-00007", "_rejects/d=c/h=1/part-00007"))
	_, commit := overwriting(t, f, dir, "job", OverwritePartitions, named("d=a b/h=1/part-00000", "_rejects/.keep", "_rejects/d=a b/h=1/part-00000"))
	must(t, commit(f))
	want := named("_rejects/.keep", "d=a b/h=1/part-00000", "d=a%20b/h=2/part-0.parquet", "_rejects/d=a b/h=1/part-00000", "_rejects/d=c/h=1/part-00007")
	want[SuccessName], want[".job-job"] = "", ""
	wantOnly(t, f, dir, want)
}

func TestAPartitionIsReplacedUnderAnySpellingThatIsReadAsIt(t *testing.T) {
	for theirs, ours := range map[string]string{"d=5% off%3A": "d=5%25 off%3A", "d=bl%E9": "d=blé", "d=": "d=" + nullPartition} {
		f, dir := newFS(t, Options{}), t.TempDir()
		fillFolder(t, f, dir, named(theirs+"/h=1/part-0.parquet"))
		_, commit := overwriting(t, f, dir, "job", OverwritePartitions, named(ours+"/h=1/part-00000"))
		must(t, commit(f))
		want := named(ours + "/h=1/part-00000")
		want[SuccessName], want[".job-job"] = "", ""
		wantOnly(t, f, dir, want)
	}
}

func TestOnePartitionIsNotOverwrittenBesideAnotherSpellingOfIt(t *testing.T) {
	f, dir := newFS(t, Options{}), t.TempDir()
	fillFolder(t, f, dir, named("d=a%20b/h=1/data_0.parquet"))
	_, err := f.ClaimToOverwrite(Join(dir, "d=a b/h=1"), "job", OverwritePartition, nil)
	wantError(t, err, nil, "is also spelled")
	wantOnly(t, f, dir, named("d=a%20b/h=1/data_0.parquet"))
}

func TestNoPartitionIsClaimedInAHalfReplacedTable(t *testing.T) {
	s := reruns["partitions"].stage(t)
	must(t, s.out.swapIn(s.f, slices.Sorted(maps.Keys(s.written)), nil))
	_, err := s.f.Claim(Join(s.out.Dir, "d=1/h=9"), "inner")
	wantError(t, err, nil, s.out.Dir+" is half replaced")
}

func TestF47AFileIsFoundInAFolderThroughLinks(t *testing.T) {
	f, dir := newFS(t, Options{}), t.TempDir()
	fillFolder(t, f, dir, named("out/d=1/part-00000", "out2/part-00000"))
	for link, target := range map[string]string{"folder": "out", "file": "out/d=1/part-00000", "out/away": "../out2"} {
		must(t, os.Symlink(target, Join(dir, link)))
	}
	for _, output := range []string{"out", "folder"} {
		for name, want := range map[string]bool{
			"out/d=1/part-00000": true, "folder/d=1/part-00000": true, "file": true, "out/away/part-00000": true, "out2/part-00000": false,
		} {
			if _, found := f.FindWithin(Join(dir, output), []File{{Path: Join(dir, name)}}); found != want {
				t.Errorf("%s in %s: %v", name, output, found)
			}
		}
	}
}

func TestF47AFileIsFoundByAnotherAddressOfItsNamenode(t *testing.T) {
	f, dir := newFS(t, Options{}), minidfstest.Dir(t)
	cluster := minidfstest.Shared(t)
	file := put(t, f, Join(dir, "out/part-00000"), []byte("x"))
	proxy := newLossyProxy(t, cluster.URL, func([]byte) bool { return false })
	for folder, want := range map[string]bool{"out": true, "other": false} {
		if _, found := f.FindWithin(strings.Replace(Join(dir, folder), cluster.URL, proxy.url, 1), []File{file}); found != want {
			t.Errorf("in %s: %v", folder, found)
		}
	}
}

func TestABucketsRootIsNotOverwritten(t *testing.T) {
	f, dir, _ := onS3(t)
	_, err := f.ClaimToOverwrite(Dir(dir), "job", OverwriteAll, nil)
	wantError(t, err, nil, "it is the root of its file system or bucket")
}
