import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { LinkButton } from "../ui/Button";
import { Card, Page, Row } from "../ui/Page";
import DraftShelf from "./DraftShelf";
import { kinds } from "./Entry";
import { KindHeading } from "./Everything";
import styles from "./Home.module.css";
import { messages } from "./messages";
import { Uploader } from "./upload/Uploader";

/** What an editor sees while nothing is published. */
export default function FirstRun({ onUpload }: { onUpload: () => void }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  return (
    <div className={styles.firstRun}>
      <Page title={t.welcome} layout="reading">
        <Card>
          <Uploader onBegin={onUpload} />
        </Card>
        <h2 className={styles.promise}>{t.welcomeHint}</h2>
        <div className={styles.promises}>
          {kinds.map((kind) => (
            <KindHeading key={kind} kind={kind} title={words.kinds[kind]} />
          ))}
        </div>
        <Row className={styles.otherWays}>
          <p className="muted">{t.haveData}</p>
          <LinkButton small href={links.create("report")}>
            {t.create.report}
          </LinkButton>
          <LinkButton small href={links.create("model")}>
            {t.create.model}
          </LinkButton>
        </Row>
        <DraftShelf />
      </Page>
    </div>
  );
}
