"""The catalog's own tables."""

#: Undoes every migration but the first, in any of the three databases.
BACK_TO_FIRST_FORMAT = """
    drop table reckoner_bookmarks;
    update reckoner_state set revision = 1 where name = 'format';"""
