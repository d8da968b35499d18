// A TOML document as text. Keys are written in sorted order, as `chpl` writes them.

use List, Sort, TomlTree;
use fieldtag;

private proc sortedKeys(table: borrowed Toml) {
  var keys: list(string);
  for (key, value) in table.A.items() do
    if value != nil then keys.pushBack(key);
  var ordered = keys.toArray();
  sort(ordered);
  return ordered;
}

private proc valueAt(table: borrowed Toml, key: string) do
  return table.A.get(key, nil): shared Toml;

// TOML and JSON both take these escapes.
private proc quoted(text: string) {
  var result = '"';
  for code in text.codepoints() {
    select code {
      when 8 do result += "\\b";
      when 9 do result += "\\t";
      when 10 do result += "\\n";
      when 12 do result += "\\f";
      when 13 do result += "\\r";
      when 34, 92 do result += "\\" + codepointToString(code);
      otherwise do
        result += if code < 32 || code == 127 then "\\u%04Xu".chpl_format(code)
                  else codepointToString(code);
    }
  }
  return result + '"';
}

private proc keyText(key: string) {
  const isBare = key.isASCII() && key.replace("_", "a").replace("-", "a").isAlnum();
  return if isBare then key else quoted(key);
}

// With more digits than a cast gives, if those would read back as another number.
private proc realText(number: real) {
  var text = number: string, digits = 6, again: real;
  while digits < 17 && isFinite(number) && !(chpl_parse(text, again) && again == number) {
    digits += 1;
    text = "%.*r".chpl_format(digits, number);
  }
  return if text.strip("-").isDigit() then text + ".0" else text;
}

// As it would stand after a key.
proc chpl_tomlValue(value: borrowed Toml): string {
  select value.tag {
    when fieldBool do return value.boo: string;
    when fieldInt do return value.i: string;
    when fieldReal do return realText(value.re);
    when fieldString do return quoted(value.s);
    when fieldDate do return value.ld: string;
    when fieldTime do return value.ti: string;
    when fieldDateTime do return value.dt: string + value._zone;
    when fieldEmpty do return "";
  }
  var parts: list(string);
  if value.tag == fieldArr {
    for element in value.arr do
      if element != nil then parts.pushBack(chpl_tomlValue(element!));
    return "[" + ", ".join(parts) + "]";
  }
  for key in sortedKeys(value) do
    parts.pushBack(keyText(key) + " = " + chpl_tomlValue(valueAt(value, key)));
  return "{" + ", ".join(parts) + "}";
}

private proc isArrayOfTables(value: borrowed Toml) {
  for element in value.arr do
    if element == nil || element!.tag != fieldToml then return false;
  return value.tag == fieldArr && value.arr.size > 0;
}

proc chpl_writeToml(writer, value: borrowed Toml) throws {
  var text: string;
  if value.tag == fieldToml || value.tag == fieldEmpty then addTable(text, value, "");
  else text = chpl_tomlValue(value);
  writer.write(text);
}

// Its plain values, and then its tables under their headings, which start with `path`.
private proc addTable(ref text: string, table: borrowed Toml, path: string): void throws {
  var tables, arrays: list(string);
  for key in sortedKeys(table) {
    const value = valueAt(table, key);
    if value.tag == fieldEmpty then throw new TomlError("Keys must have a value");
    if value.tag == fieldToml then
      tables.insert(if path + key == "root" then 0 else tables.size, key);
    else if isArrayOfTables(value) then arrays.pushBack(key);
    else text += keyText(key) + " = " + chpl_tomlValue(value) + "\n";
  }
  text += "\n";
  for key in tables {
    text += "[" + path + keyText(key) + "]\n";
    addTable(text, valueAt(table, key), path + keyText(key) + ".");
  }
  for key in arrays {
    const value = valueAt(table, key);
    for element in value.arr {
      text += "[[" + path + keyText(key) + "]]\n";
      addTable(text, element!, path + keyText(key) + ".");
    }
  }
}

// Tables and arrays of them are plain JSON. Any other value is an object of a "type" and a "value".
proc chpl_writeTomlAsJson(writer, value: borrowed Toml) throws do writer.writeln(json(value, ""));

private proc json(value: borrowed Toml, margin: string): string throws {
  const inner = margin + "    ";
  var parts: list(string);
  if value.tag == fieldToml || value.tag == fieldEmpty {
    for key in sortedKeys(value) do
      parts.pushBack(quoted(key) + ": " + json(valueAt(value, key), inner));
    return enclosed("{", parts, "}", margin);
  } else if value.tag == fieldArr {
    const isBare = isArrayOfTables(value);
    for element in value.arr do
      if element != nil then
        parts.pushBack(json(element!, if isBare then inner else inner + "    "));
    if isBare then return enclosed("[", parts, "]", margin);
    return enclosed("{", ('"type": "array"', '"value": ' + enclosed("[", parts, "]", inner)), "}",
                    margin);
  }
  const text = if value.tag == fieldString then value.s else chpl_tomlValue(value);
  return '{"type": "' + value.tomlType + '", "value": ' + quoted(text) + "}";
}

// With each part on a line of its own.
private proc enclosed(opener: string, parts, closer: string, margin: string) {
  const newline = "\n" + margin + "    ";
  if parts.size == 0 then return opener + closer;
  return opener + newline + ("," + newline).join(parts) + "\n" + margin + closer;
}
