/**
 * Writes the library's declarations as one file. Its public types derive from zod schemas and the analysis registry,
 * and neither is installed with it, so every type that is not exported by name is expanded to its structure.
 */
import { writeFileSync } from 'node:fs';
import { format } from 'prettier';
import ts from 'typescript';

class DeclarationPrinter {
  private readonly checker: ts.TypeChecker;
  private readonly exportedSymbols: ts.Symbol[];
  private readonly exportedTypeNames = new Map<ts.Type, string>();

  constructor(
    private readonly program: ts.Program,
    entryPath: string,
  ) {
    const checker = program.getTypeChecker();
    this.checker = checker;
    const moduleSymbol = checker.getSymbolAtLocation(program.getSourceFile(entryPath) as ts.SourceFile) as ts.Symbol;
    this.exportedSymbols = checker
      .getExportsOfModule(moduleSymbol)
      .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));
    for (const symbol of this.exportedSymbols.filter(({ flags }) => flags & ts.SymbolFlags.Type))
      this.exportedTypeNames.set(checker.getDeclaredTypeOfSymbol(symbol), symbol.name);
  }

  printModule(): string {
    return this.exportedSymbols
      .map((symbol) => `${this.printComment(symbol)}export ${this.printExport(symbol)}\n`)
      .join('\n');
  }

  private printExport(symbol: ts.Symbol): string {
    const { checker } = this;
    const { name, flags } = symbol;
    const valueType = checker.getTypeOfSymbol(symbol);
    if (flags & ts.SymbolFlags.Function)
      return `declare function ${name}${this.printSignature(valueType.getCallSignatures()[0], ':')};`;
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    if (flags & ts.SymbolFlags.Interface) return `interface ${name} {\n${this.printMembers(type)}}`;
    if (flags & ts.SymbolFlags.TypeAlias) return `type ${name} = ${this.expandType(type)};`;
    if (!(flags & ts.SymbolFlags.Class)) throw new Error(`Export "${name}" must be a function, a class or a type.`);
    const heritage = type
      .getBaseTypes()
      ?.map((base) => ` extends ${this.printType(base)}`)
      .join('');
    const parameters = this.printParameters(valueType.getConstructSignatures()[0]);
    return `declare class ${name}${heritage} {\nconstructor(${parameters});\n${this.printMembers(type)}}`;
  }

  private printComment(symbol: ts.Symbol): string {
    const text = ts.displayPartsToString(symbol.getDocumentationComment(this.checker));
    return text && `/** ${text} */\n`;
  }

  /** Whether the language or Node.js declares `symbol`. */
  private isBuiltIn(symbol?: ts.Symbol): boolean {
    return !!symbol?.declarations?.some((node) => this.program.isSourceFileDefaultLibrary(node.getSourceFile()));
  }

  private printType(type: ts.Type): string {
    return this.exportedTypeNames.get(type) ?? this.expandType(type);
  }

  private expandType(type: ts.Type): string {
    const { checker } = this;
    const printArguments = (): string[] =>
      checker.getTypeArguments(type as ts.TypeReference).map((argument) => this.printType(argument));
    if (type.isUnion()) return this.printUnion(type);
    if (type.isIntersection()) return `(${type.types.map((member) => this.printType(member)).join(' & ')})`;
    if (!(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type);
    if (checker.isTupleType(type)) return `[${printArguments().join(', ')}]`;
    if (checker.isArrayType(type)) return `${printArguments()[0]}[]`;
    if (type.symbol?.flags & ts.SymbolFlags.Interface && this.isBuiltIn(type.symbol))
      return printArguments().length > 0 ? `${type.symbol.name}<${printArguments().join(', ')}>` : type.symbol.name;
    const [signature] = type.getCallSignatures();
    return signature ? `(${this.printSignature(signature, ' =>')})` : `{\n${this.printMembers(type)}}`;
  }

  private printUnion(type: ts.UnionType): string {
    const name = this.exportedTypeNames.get(this.checker.getNonNullableType(type));
    const isOptionalExport = name !== undefined && !this.exportedTypeNames.has(type);
    const members = type.types.filter(
      ({ flags }) => !isOptionalExport || flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Null),
    );
    const printed = [...(isOptionalExport ? [name] : []), ...members.map((member) => this.printType(member))];
    return `(${printed.join(' | ').replace('false | true', 'boolean')})`;
  }

  private printMembers(type: ts.Type): string {
    const { checker } = this;
    const properties = checker
      .getPropertiesOfType(type)
      .filter((property) => !this.isBuiltIn(property))
      .map((property) => {
        const isReadonly =
          property.valueDeclaration &&
          ts.getCombinedModifierFlags(property.valueDeclaration) & ts.ModifierFlags.Readonly;
        const key = `${isReadonly ? 'readonly ' : ''}${property.name}${property.flags & ts.SymbolFlags.Optional ? '?' : ''}`;
        return `${this.printComment(property)}${key}: ${this.printType(checker.getTypeOfSymbol(property))};\n`;
      });
    const indexSignatures = checker
      .getIndexInfosOfType(type)
      .map((info) => `[key: ${this.printType(info.keyType)}]: ${this.printType(info.type)};\n`);
    return [...properties, ...indexSignatures].join('');
  }

  private printParameters(signature: ts.Signature): string {
    const { checker } = this;
    // The node that the checker builds expands a rest parameter of tuple type into named and optional parameters.
    const node = checker.signatureToSignatureDeclaration(
      signature,
      ts.SyntaxKind.FunctionType,
      undefined,
      ts.NodeBuilderFlags.IgnoreErrors,
    );
    const parameters = (node as ts.FunctionTypeNode).parameters.map(
      ({ name, dotDotDotToken, questionToken }, position) => {
        const label = ts.isIdentifier(name) ? name.text : 'request';
        const type = this.printType(signature.getTypeParameterAtPosition(position));
        return dotDotDotToken ? `...${label}: ${type}[]` : `${label}${questionToken ? '?' : ''}: ${type}`;
      },
    );
    return parameters.join(', ');
  }

  private printSignature(signature: ts.Signature, separator: string): string {
    return `(${this.printParameters(signature)})${separator} ${this.printType(signature.getReturnType())}`;
  }
}

export async function buildTypes(entryPath: string, outputPath: string): Promise<void> {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, process.cwd());
  const program = ts.createProgram([entryPath], { ...options, pathsBasePath: process.cwd() });
  const declarations = new DeclarationPrinter(program, entryPath).printModule();
  writeFileSync(outputPath, await format(declarations, { parser: 'typescript', printWidth: 120, singleQuote: true }));
}
