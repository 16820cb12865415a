import type { ReactNode } from "react";

interface FigureTableProps {
  label: string;
  sides: [ReactNode, ReactNode];
  rows: [name: string, first: string, second: string, change: string][];
}

/** Two sides and the change between them. */
export function FigureTable({ label, sides, rows }: FigureTableProps): ReactNode {
  return (
    <table aria-label={label} className="w-full text-right tabular-nums [&_tr>*+*]:pl-3">
      <thead className="text-xs text-muted">
        <tr className="h-7 *:font-medium">
          <th className="text-left">{label}</th>
          <th>{sides[0]}</th>
          <th>{sides[1]}</th>
          <th>Change</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, first, second, change]) => (
          <tr key={name} className="h-7 border-t">
            <th scope="row" className="text-left font-normal text-muted">
              {name}
            </th>
            <td>{first}</td>
            <td>{second}</td>
            <td>{change || "–"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
