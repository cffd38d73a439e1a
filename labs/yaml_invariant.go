package labs

func (b *builder) invariants() {
	for i, in := range b.Invariants {
		invariant, key := Invariant{Name: in.Name, Script: in.Script}, item("invariants", i)+".always"
		if b.file.Has(key) {
			parts := append(b.clauses(key, in.Always.Clauses), b.negated(key, in.Always.Not)...)
			b.refuseIf(len(parts) == 0, key, "checks nothing; give it a condition, such as not: {textIncludes: Error}")
			invariant.Always = AllOf(parts...)
		}
		for _, file := range in.Include {
			invariant.Include = append(invariant.Include, b.resolve(file))
		}
		b.lab.Invariants = append(b.lab.Invariants, invariant)
	}
}
