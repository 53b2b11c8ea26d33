// Package lineage is the cached engine's core: it plans graphs of operators into
// stages, runs them, keeps datasets resident and recovers them. It never looks inside a
// record. Package cachedengine puts Go's types on it, and a record may just as well be
// a batch of columns whose schema is chosen at run time.
//
// A definition is a named function from an encodable argument to a graph of
// [Operator]s. The driver calls it to plan, and each task calls it again to compute, so
// it must build the same graph from the same argument. [Define] makes one that ends in
// a [Dataset], which can be persisted and passed to other definitions. [DefineAction]
// makes one that ends in a result for the driver.
//
// Any number of actions may run at once. One lock guards all that the driver knows of
// an application, and it is never held across I/O or a garbage collection.
package lineage
