import { useQuery } from "@tanstack/react-query";
import { useMessages } from "../../i18n/language";
import { messages } from "../messages";
import { ExactFilter } from "../parts/filtering";
import { plainOptions } from "../parts/ValuesInput";
import { usersQuery } from "./person";

export function UserFilter() {
  const t = useMessages(messages);
  const names = useQuery(usersQuery).data?.map(({ name }) => name);
  return <ExactFilter stateKey="user" label={t.user} options={plainOptions(names ?? [])} />;
}
