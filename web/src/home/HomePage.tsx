import { usePrefetchQuery } from "@tanstack/react-query";
import { Inbox, Plus, Upload } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useHasRole } from "../app/session";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { Button, LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { EmptyState, Loaded } from "../ui/States";
import { bookmarksQuery } from "./bookmarks";
import { BookmarkShelves } from "./BookmarkShelves";
import { Everything } from "./Everything";
import { messages } from "./messages";
import { Search } from "./Search";
import { useItems } from "./useItems";

const DraftShelf = lazy(() => import("./DraftShelf"));
const FirstRun = lazy(() => import("./FirstRun"));
const UploadDialog = lazy(() => import("./upload/UploadDialog"));

function EditorActions() {
  const t = useMessages(messages);
  const [isUploading, setUploading] = useState(false);
  return (
    <>
      <Button icon={Upload} onClick={() => setUploading(true)}>
        {t.upload}
      </Button>
      {(["model", "report", "dashboard"] as const).map((kind) => (
        <LinkButton
          key={kind}
          icon={Plus}
          variant={kind === "dashboard" ? "primary" : "plain"}
          href={links.create(kind)}
        >
          {t.create[kind]}
        </LinkButton>
      ))}
      <Suspense>
        {isUploading && <UploadDialog title={t.upload} onClose={() => setUploading(false)} />}
      </Suspense>
    </>
  );
}

export default function HomePage() {
  const t = useMessages(messages);
  const isEditor = useHasRole("editor");
  const listing = useItems();
  usePrefetchQuery(bookmarksQuery);
  // Something that is published meanwhile must not take an upload off the screen.
  const [isUploading, setUploading] = useState(false);
  if (isUploading || (isEditor && listing.data?.length === 0))
    return <FirstRun onUpload={() => setUploading(true)} />;
  return (
    <Page title={t.home} layout="reading" actions={isEditor && listing.data && <EditorActions />}>
      <Loaded query={listing}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState icon={Inbox} title={t.nothingShared} hint={t.nothingSharedHint} />
          ) : (
            <Search items={items}>
              <BookmarkShelves items={items} />
              <Suspense>{isEditor && <DraftShelf />}</Suspense>
              <Everything items={items} />
            </Search>
          )
        }
      </Loaded>
    </Page>
  );
}
