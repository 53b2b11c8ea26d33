package dataframe

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"example.com/tandem/internal/sql/engine"
)

var thisPackage = reflect.TypeFor[Frame]().PkgPath() + "."

// callSite returns the file and the line of the code that has called into this package.
func callSite() string {
	var callers [8]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, thisPackage) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}

// acting returns a context whose jobs are those of an action on the frame.
func (f Frame) acting(ctx context.Context, action string) context.Context {
	ctx = engine.WithOrigin(ctx, engine.Origin{Action: action, Site: callSite()})
	for _, text := range f.texts {
		engine.AddText(ctx, text)
	}
	return ctx
}
