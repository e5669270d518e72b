# The 19 features of a student study of MySpace profiles. Its pages were never published, so
# these selectors follow other code of that period, and have been checked on no real page.

friends:
  number: table.friendSpace span.redbtext
youtube_movies:
  # An embed inside its object is one movie.
  count: >-
    embed[src*='youtube.com'],
    object:is([data*='youtube.com'], :has(> param[value*='youtube.com'])):not(:has(embed[src*='youtube.com']))
personal_details:
  # Rows of a name and a value; not the heading, nor a row that only wraps another table.
  count: table.userProfileDetail tr:has(> :nth-child(2)):not(:has(tr))
comments:
  number: table.friendsComments
  pattern: '(?i)Displaying [\d,]+ of ([\d,]+)'
thanks_for_the_add:
  phrases: [thanks for the add]
  within: table.friendsComments
surveys:
  # An innermost table in the blurbs with three or more rows of two cells.
  count: .blurbs table:not(:has(table)):has(tr + tr + tr > td + td)
status:
  category: table.userProfileDetail tr:not(:has(tr))
  pattern: '^Status: ?(.+)'
children:
  category: table.userProfileDetail tr:not(:has(tr))
  pattern: '^Children: ?(.+)'
first_person:
  phrases: [I, I'm, me, my]
other_person:
  phrases: [we, our, he, she]
missing_image:
  # Friends and commenters without a picture show the same file.
  exists: img[src*='no_pic.gif']:not(.friendSpace *, .friendsComments *)
mp3_player:
  exists: embed[name=mp3player]
static_url:
  exists: .userProfileURL
  pattern: '(?i)myspace\.com/(?!\d+\b|index\.cfm)\w'
school:
  exists: .userProfileSchool
blurbs:
  # Any text but the headings that every profile has.
  exists: .blurbs
  without: .orangetext15, h1, h2, h3, h4, h5, h6
  pattern: '\w'
customized_page:
  exists: body style
network:
  exists: .userProfileNetworking
company:
  exists: .userProfileCompany
blogs:
  # Every profile has the heading and the links to subscribe and to view all entries.
  exists: .latestBlogEntry a[href*='blogid=' i]
