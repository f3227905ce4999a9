import { FormatFields } from "../../builder/FormatFields";
import { sameName } from "../../code/tokens";
import { keysOf, listOf, textOf } from "../../drafts/documents";
import { useMessages } from "../../i18n/language";
import { Select } from "../../ui/Form";
import { Conditions } from "../controls/Conditions";
import { Expression, FieldSelect, NameInput } from "../controls/inputs";
import { MomentSelect } from "../controls/MomentSelect";
import { takenNames } from "../document/defaults";
import { aggregateNames, aggregates, nameOfMeasure, readMeasure, recipeFor } from "../document/measures";
import { signs, writeMeasure, type Recipe } from "../document/measures";
import { freeName, readColumn, withItem, withKeys, type Keys } from "../document/nodes";
import { withName } from "../document/references";
import type { Scope } from "../document/scope";
import { useEditing, useProblem, useReading } from "../editing";
import styles from "../forms.module.css";
import { labelOfMeasure, messages } from "../messages";

const ways = ["rows", ...aggregateNames, "formula"] as const;
const signLabels = { "/": "÷", "-": "−", "+": "+", "*": "×" };

interface RecipeProps {
  recipe: Recipe;
  scope: Scope;
  onChange: (recipe: Recipe) => void;
}

function Operands({ recipe, scope, onChange }: RecipeProps) {
  const t = useMessages(messages);
  if (recipe.way === "rows") return null;
  if (recipe.way !== "formula") {
    const fields = scope.fields.filter(({ type }) => aggregates[recipe.way].fits(type));
    return (
      <FieldSelect
        label={t.field}
        fields={fields}
        value={recipe.field}
        onChange={(field) => onChange({ ...recipe, field })}
      />
    );
  }
  const options = scope.measures.map(({ name, label }) => ({ value: name, label }));
  return (
    <div className={styles.formula}>
      <Select
        aria-label={t.firstMeasure}
        value={recipe.left}
        options={options}
        onChange={(left) => onChange({ ...recipe, left })}
      />
      <Select
        aria-label={t.operator}
        value={recipe.sign}
        options={signs.map((value) => ({ value, label: signLabels[value] }))}
        onChange={(sign) => onChange({ ...recipe, sign })}
      />
      <Select
        aria-label={t.secondMeasure}
        value={recipe.right}
        options={options}
        onChange={(right) => onChange({ ...recipe, right })}
      />
    </div>
  );
}

export function MeasureEditor({ place }: { place: number }) {
  const t = useMessages(messages);
  const { document, scope: whole, change } = useEditing();
  const path = `measures[${place}]`;
  const problem = useProblem(`${path}.sql`);
  const node = keysOf(listOf(document.measures)[place]);
  const { name, label, sql = "" } = readColumn(node);
  const scope = { ...whole, measures: whole.measures.filter((other) => !sameName(other.name, name)) };
  // Kept while it is edited, so that half a condition, or SQL on its way elsewhere, does not change the controls.
  const [chosen, choose] = useReading<Recipe | "sql" | undefined>(sql, () => undefined);
  const recipe = chosen === "sql" ? undefined : (chosen ?? readMeasure(sql, scope));
  const taken = takenNames(document, scope);
  const edited = (changes: Keys) => withItem(document, "measures", place, withKeys(node, changes));

  const setSql = (next: string) => {
    choose("sql", next);
    change(edited({ sql: next }), `${path}.sql`);
  };
  // A label and a name that were made from the recipe follow it.
  const setRecipe = (next: Recipe) => {
    const isOwn = !recipe || label !== labelOfMeasure(recipe, t);
    const done = edited({ sql: writeMeasure(next), ...(!isOwn && { label: labelOfMeasure(next, t) }) });
    const keepsName = isOwn || name !== freeName(nameOfMeasure(recipe), taken);
    choose(next, writeMeasure(next));
    change(
      keepsName ? done : withName(done, whole, name, freeName(nameOfMeasure(next), taken)),
      `${path}.sql`,
    );
  };
  const possible = ways.filter((way) => recipeFor(way, recipe, scope));
  return (
    <>
      <div className={styles.recipe}>
        <Select
          aria-label={t.way}
          value={recipe?.way ?? "sql"}
          options={[...possible, "sql" as const].map((value) => ({ value, label: t.ways[value] }))}
          onChange={(way) => (way === "sql" ? setSql(sql) : setRecipe(recipeFor(way, recipe, scope)!))}
        />
        {recipe && <Operands recipe={recipe} scope={scope} onChange={setRecipe} />}
      </div>
      {!recipe && (
        <Expression
          isMeasure
          label={t.measureSql}
          scope={scope}
          value={sql}
          problem={problem}
          onChange={setSql}
        />
      )}
      {recipe && "filter" in recipe && (
        <div className={styles.captioned}>
          <span>{t.onlyRows}</span>
          <Conditions
            scope={scope}
            value={recipe.filter}
            onChange={(filter) => setRecipe({ ...recipe, filter })}
          />
        </div>
      )}
      <MomentSelect
        label={t.overTime}
        hint={t.balanceHint}
        none={t.everyDate}
        describe={t.balanceBy}
        value={textOf(node.last)}
        onChange={(last) => change(edited({ last }))}
      />
      <FormatFields
        format={keysOf(node.format)}
        onChange={(format) => change(edited({ format }), `${path}.format`)}
      />
      <NameInput
        label={t.name}
        value={name}
        taken={taken}
        onRename={(next) => change(withName(document, whole, name, next))}
      />
    </>
  );
}
