package formats

import (
	"io"

	"example.com/tandem/internal/data/records"
)

// A File is an input file, as a reader of your own sees it. If its name says that it is
// compressed, all that follows is about its decompressed content.
//
// Once the job no longer wants the records, or storage has failed, reads return an
// error. A File may be used only until the reader returns. Calls of ReadAt may overlap
// each other, but no other call, nor one of emit.
type File interface {
	// Read and ReadByte go from the start of Range to the end of the file, through a buffer.
	io.Reader
	io.ByteReader
	// ReadAt reads any part of the file, such as a footer, and has no buffer. Each step
	// backwards in a compressed file decompresses it again from its start.
	io.ReaderAt

	// Path returns the file's resolved path.
	Path() string
	// Size returns the file's length. A compressed file is read once to find that.
	Size() int64
	// Range returns the bytes in which this call's records start: from start up to, but
	// not including, end. For a whole file they are 0 and Size.
	Range() (start, end int64)
}

// Custom reads a format of your own. read is called once for each file, and gives emit
// the file's records in order. It must not change a record afterwards. Tasks call it
// at the same time.
//
// An error from read fails the job, and is named by the file and the number of the
// record that was to come next. To skip bad records, emit each one's bytes and [Parse] those.
func Custom[T any](read func(file File, emit func(T)) error, paths ...string) Input[T] {
	return custom(read, false, paths)
}

// Splittable is [Custom] for a format whose records can be found from any byte, so that
// several tasks share a big file. read is called for each range of a file, and emits
// just the records whose first byte is in [File.Range]. The last may run past its end.
func Splittable[T any](read func(file File, emit func(T)) error, paths ...string) Input[T] {
	return custom(read, true, paths)
}

func custom[T any](read func(File, func(T)) error, splittable bool, paths []string) Input[T] {
	return Input[T](records.Custom(func(file *records.File, emit func(T)) error { return read(file, emit) }, splittable, paths))
}

// CustomOut writes a format of your own, in files whose names end in extension, such as
// ".bin". start is called for each file and may write a header. It returns the function
// that writes a record, and one that ends the file or nil. write must copy what it keeps
// of a record.
//
// w has a buffer, and compresses if the Output is [Output.Compressed]. A failed write
// to it fails the task even if nothing checks for it.
func CustomOut[T any](dir, extension string, start func(w io.Writer) (write func(T) error, finish func() error)) Output[T] {
	return Output[T](records.CustomOut(dir, extension, start))
}
