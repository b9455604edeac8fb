// Holds the types of one release against those of another, as a program written for the first meets them.
import ts from "typescript";

/** `out` is what a program gets from a library, and `in` what it hands over. */
type Flow = "in" | "out";

const { Any, Unknown, Instantiable, Undefined, Void, Object: Shaped, Intersection } = ts.TypeFlags;

export class TypeComparison {
  readonly breaks = new Set<string>();
  readonly #seen = new Map<ts.Type, Map<ts.Type, Set<Flow>>>();

  constructor(
    private readonly checker: ts.TypeChecker,
    /** The types that programs get from one call and hand to another, and never make. */
    private readonly handles: readonly string[],
  ) {}

  modules(name: string, old: ts.SourceFile, now: ts.SourceFile): void {
    const { checker } = this;
    const exportsOf = (file: ts.SourceFile) =>
      new Map(
        checker
          .getExportsOfModule(checker.getSymbolAtLocation(file) as ts.Symbol)
          .map((it) => [
            it.name,
            it.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(it) : it,
          ]),
      );
    const present = exportsOf(now);
    for (const [key, before] of exportsOf(old)) {
      const after = present.get(key);
      if (!after) this.breaks.add(`${name}.${key} is gone`);
      // A type is compared where a call takes or gives it, since that says which way it flows.
      else if (before.flags & ts.SymbolFlags.Value) {
        const [was, is] = [before, after].map((it) => checker.getTypeOfSymbol(it));
        this.#compare(was, is, "out", `${name}.${key}`);
      }
    }
  }

  #compare(old: ts.Type, now: ts.Type, flow: Flow, where: string): void {
    const name = (old.aliasSymbol ?? old.symbol)?.name;
    const isNamed = name !== undefined && /^[A-Z]/.test(name) && !isForeign(old);
    if (old === now || (isNamed && flow === "in" && this.handles.includes(name))) return;
    const [before, after] = [old, now].map((it) => (it.isUnion() ? it.types : [it]));
    if ([...before, ...after].some(({ flags }) => flags & (Any | Unknown | Instantiable))) return;
    if (old.flags & Void || (old.flags & (Shaped | Intersection) && this.#wasSeen(old, now, flow)))
      return;

    const path = isNamed ? name : where;
    const [from, to] = flow === "in" ? [before, after] : [after, before];
    const lost = from.filter(
      (one) => !isShaped(one) && !to.some((it) => this.#admits(it, one, flow)),
    );
    if (lost.length > 0) {
      const types = lost.map((it) => this.checker.typeToString(it)).join(", ");
      this.breaks.add(`${where} ${flow === "in" ? "no longer takes" : "can now be"} ${types}`);
    }
    for (const shape of before.filter(isShaped)) {
      const [closest] = after
        .filter(isShaped)
        .sort((a, b) => this.#likeness(shape, b) - this.#likeness(shape, a));
      if (!closest) this.breaks.add(`${where} is no longer an object`);
      else if (before.length + after.length > 2) this.#compare(shape, closest, flow, path);
      else this.#compareShapes(shape, closest, flow, path);
    }
  }

  /** A new code or kind among the old ones breaks no program. */
  #admits(wider: ts.Type, one: ts.Type, flow: Flow): boolean {
    const { checker } = this;
    const target =
      flow === "out" && wider.isLiteral() ? checker.getBaseTypeOfLiteralType(wider) : wider;
    return (
      checker.isTypeAssignableTo(one, target) ||
      Boolean(one.flags & Undefined && wider.flags & Void)
    );
  }

  #compareShapes(old: ts.Type, now: ts.Type, flow: Flow, path: string): void {
    const { checker } = this;
    if (isForeign(old)) {
      const [before, after] = [old, now].map((it) =>
        checker.getTypeArguments(it as ts.TypeReference),
      );
      const [was, is] = [old, now].map((it) => it.symbol.name.replace("Readonly", ""));
      if (was !== is) this.breaks.add(`${path} is no longer a ${was}`);
      else before.forEach((one, at) => void this.#compare(one, after[at] ?? one, flow, path));
      return;
    }
    for (const kind of [ts.SignatureKind.Call, ts.SignatureKind.Construct]) {
      const after = checker.getSignaturesOfType(now, kind);
      for (const [at, one] of checker.getSignaturesOfType(old, kind).entries()) {
        this.#compareCalls(one, after[at], flow, path);
      }
    }
    const [oldItems, items] = [old, now].map((it) => it.getStringIndexType());
    if (oldItems && items) this.#compare(oldItems, items, flow, path);

    for (const property of old.getProperties().filter(isPublic)) {
      const after = now.getProperty(property.name);
      const types = after && [property, after].map((it) => checker.getTypeOfSymbol(it));
      if (types) this.#compare(types[0], types[1], flow, `${path}.${property.name}`);
      else if (!items) this.breaks.add(`${path}.${property.name} is gone`);
    }
    for (const { name, flags } of flow === "in" ? now.getProperties().filter(isPublic) : []) {
      const isRequired = !(flags & ts.SymbolFlags.Optional);
      if (isRequired && !old.getProperty(name))
        this.breaks.add(`${path}.${name} must now be given`);
    }
  }

  #compareCalls(old: ts.Signature, now: ts.Signature | undefined, flow: Flow, path: string): void {
    const { checker } = this;
    if (!now) {
      this.breaks.add(`${path} can no longer be called`);
      return;
    }
    const needed = ({ parameters }: ts.Signature) =>
      parameters.filter(
        (it) => !checker.isOptionalParameter(it.valueDeclaration as ts.ParameterDeclaration),
      ).length;
    if (flow === "out" && needed(now) > needed(old))
      this.breaks.add(`${path} needs more arguments`);
    for (const [at, { name }] of old.parameters.entries()) {
      if (at >= now.parameters.length) this.breaks.add(`${path}(${name}) is gone`);
      else
        this.#compare(
          old.getTypeParameterAtPosition(at),
          now.getTypeParameterAtPosition(at),
          flow === "in" ? "out" : "in",
          `${path}(${name})`,
        );
    }
    this.#compare(old.getReturnType(), now.getReturnType(), flow, `${path}()`);
  }

  /** Which member of a union stands for an old one: by their keys, and by the words that those hold. */
  #likeness(old: ts.Type, now: ts.Type): number {
    const scores = old.getProperties().map((property) => {
      const after = now.getProperty(property.name);
      if (!after) return 0;
      const [was, is] = [property, after].map((it) => this.checker.getTypeOfSymbol(it));
      const isAlike = isShaped(was) ? isShaped(is) : this.checker.isTypeAssignableTo(was, is);
      return isAlike ? 2 : 1;
    });
    return scores.reduce<number>((sum, one) => sum + one, 0);
  }

  #wasSeen(old: ts.Type, now: ts.Type, flow: Flow): boolean {
    const pairs = this.#seen.get(old) ?? new Map<ts.Type, Set<Flow>>();
    const flows = pairs.get(now) ?? new Set<Flow>();
    this.#seen.set(old, pairs.set(now, flows));
    return flows.has(flow) || !flows.add(flow);
  }
}

function isShaped({ flags }: ts.Type): boolean {
  return Boolean(flags & (Shaped | Intersection));
}

/** Such as a Map, a Promise or a Buffer. */
function isForeign({ symbol }: ts.Type): boolean {
  const file = symbol?.declarations?.[0]?.getSourceFile().fileName ?? "";
  return !symbol?.name.startsWith("__") && file.includes("/node_modules/");
}

function isPublic({ name, valueDeclaration }: ts.Symbol): boolean {
  const isPrivate =
    valueDeclaration && ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.Private;
  return !isPrivate && !name.startsWith("#");
}
